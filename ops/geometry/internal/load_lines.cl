// Loads a stretch of a row, with its border, into a line of LINE entries for each channel.

INLINE void load_pixel(FUSED(src), int x, int y, Entry* lines) {
    Sample pixel[CHANNELS];
    LOAD(src, x, y, pixel);
    UNROLL
    for (int c = 0; c < CHANNELS; ++c) lines[c * LINE] = pixel[c];
}

INLINE void load_lines(FUSED(src), int left, int right, int width, int y, Entry* lines) {
    const int first = max(left, 0), end = min(right, width);
    for (int x = first; x < end; ++x) load_pixel(PASS_FUSED(src), x, y, lines + x - left);
    const int inside = max(end - first, 0);
    IN_LANES(1)
    for (int i = left; i < right - inside; ++i) {
        const int x = i < first ? i : i + inside;
        load_pixel(PASS_FUSED(src), source_of(x, width), y, lines + x - left);
    }
}
