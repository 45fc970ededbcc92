kernel void pack_marks(IN(uint4, picture), int2 size, OUT(uint, bits), OUT(int, totals)) {
    PLACE((size.x + 31) / 32, size.y);
    const int columns = size.x - 32 * x;
    uint word = 0;
    for (int part = 0; part < 2 && 16 * part < columns; ++part) {
        const uint4 bytes = AT(picture, 2 * x + part, y);
        // The top bit of each byte that is not 0, then those four side by side.
        const uint4 tops = (((bytes & 0x7f7f7f7fu) + 0x7f7f7f7fu) | bytes) & 0x80808080u;
        const uint4 four = tops * 0x204081u >> 28;
        word |= (four.x | four.y << 4 | four.z << 8 | four.w << 12) << 16 * part;
    }
    if (columns < 32) word &= (1u << columns) - 1;
    AT(bits, x, y) = word;
    if (word != 0) atomic_add(totals + y, popcount(word));
}

// `ends` counts the marks up to the end of each row.
kernel void list_marks(IN(uint, bits), int2 words, IN(int, ends), OUT(int2, places)) {
    PLACE(words.x, words.y);
    uint word = AT(bits, x, y);
    if (word == 0) return;
    int next = ends[y];
    for (int later = x; later < words.x; ++later) next -= popcount(AT(bits, later, y));
    for (; word != 0; word &= word - 1) places[next++] = (int2)(32 * x + 31 - clz(word & -word), y);
}
