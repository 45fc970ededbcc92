KERNEL void pack_marks(IN(uint4, picture), int2 size, OUT(uint, bits), OUT(int, totals)) {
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
    if (word != 0) atomic_add(&AT(totals, y, 0), popcount(word));
}

// Turns the totals of the rows into those up to the end of each.
KERNEL void count_marks(int rows, OUT(int, ends), local int* parts) {
    int sum = 0;
    FOR_OWN_STRETCH(row, rows) sum += AT(ends, row, 0);
    sum = count_before(parts, sum);
    FOR_OWN_STRETCH(row, rows) {
        sum += AT(ends, row, 0);
        AT(ends, row, 0) = sum;
    }
}

// How many marks come before a word, in the order of reading.
INLINE int marks_before(IN(uint, bits), int2 words, IN(int, ends), int x, int y) {
    int before = AT(ends, y, 0);
    for (; x < words.x; ++x) before -= popcount(AT(bits, x, y));
    return before;
}

INLINE int column_of_lowest_bit(uint word, int x) {
    return 32 * x + 31 - clz(word & -word);
}

KERNEL void list_marks(IN(uint, bits), int2 words, IN(int, ends), OUT(int2, places)) {
    PLACE(words.x, words.y);
    if (x == 0 && y == 0) SET_COUNT(places, AT(ends, words.y - 1, 0));
    uint word = AT(bits, x, y);
    if (word == 0) return;
    for (int next = marks_before(PASS(bits), words, PASS(ends), x, y); word != 0 && next < ROOM(places);
         word &= word - 1, ++next)
        AT(places, 0, next) = (int2)(column_of_lowest_bit(word, x), y);
}
