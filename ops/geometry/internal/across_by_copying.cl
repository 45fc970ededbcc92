// Weighs a row of unsigned samples for resample_lines.cl, from copies of each column's one group of taps.

INLINE void weigh_across(FUSED(src), int width, int y, int coming_row, global const int* columns,
                         global const Scalar* across, int count, int taps, int reach, Total* row) {
    const int left = columns[0] & ~1, right = columns[count - 1] + GROUP;
    const int first = max(left, 0), inside = max(min(right, width) - first, 0);
    Sample line[CHANNELS * LINE] __attribute__((aligned(64)));
    load_stretch(PASS_FUSED(src), first, y, inside, line + (first - left) * CHANNELS);
    IN_LANES(1)
    for (int i = left; i < right - inside; ++i) {
        const int x = i < first ? i : i + inside;
        copy_pixel(PASS_FUSED(src), source_of(x, width), y, line + (x - left) * CHANNELS);
    }
    int offsets[MOST_COLUMNS];
    for (int x = 0; x < count; ++x) offsets[x] = (columns[x] - left) * CHANNELS;
    TapWords words __attribute__((aligned(64)));
    copy_taps(line, offsets, count, words);
    for (int x = 0; x < count; x += LANES) {
        PREFETCH_RUN(src, columns[x], coming_row, reach);
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) {
            Lanes sum = 0;
            UNROLL
            for (int tap = 0; tap < GROUP; ++tap) {
                const int k = tap * CHANNELS + c;
                const Indices samples = *(const Indices*)(words[WORD_OF(k)] + x) >> BIT_OF(k) & HIGHEST;
                sum = add_term(sum, LOAD_LANES(tap, across + x * GROUP),
                               VECTOR_OF(convert_float, LANES)(samples));
            }
            ((Totals*)(row + x * CHANNELS))[c] = TO_TOTALS(sum);
        }
    }
}
