// Halving on a GPU, with the same weights everywhere. A work-item makes `rows` runs of four pixels, one below
// the other, and keeps the last rows' sums in registers. The first tap lies BEFORE pixels before an even one.
#define REACH (6 + TAPS_ACROSS)
#define IS_IN_RUNS(i) ((i) >= BEFORE && (i) < BEFORE + 8)

// `columns` are those of all the taps. If the eight from BEFORE on lie side by side, they are loaded in
// words.
INLINE void weigh_row(FUSED(src), const int* columns, bool has_runs, int y, Totals* sums) {
    const Total weights[] = {ACROSS};
    Sample pixels[REACH][CHANNELS];
    if (has_runs) {
        union {
            uint words[2][CHANNELS * sizeof(Sample)];
            Sample pixels[8][CHANNELS];
        } runs;
        LOAD_RUN(src, columns[BEFORE], y, runs.words[0]);
        LOAD_RUN(src, columns[BEFORE] + 4, y, runs.words[1]);
        UNROLL
        for (int i = 0; i < 8 * CHANNELS; ++i)
            pixels[BEFORE + i / CHANNELS][i % CHANNELS] = runs.pixels[i / CHANNELS][i % CHANNELS];
    } else {
        UNROLL
        for (int i = BEFORE; i < BEFORE + 8; ++i) LOAD(src, columns[i], y, pixels[i]);
    }
    UNROLL
    for (int i = 0; i < REACH; ++i) {
        if (!IS_IN_RUNS(i)) LOAD(src, columns[i], y, pixels[i]);
    }
    UNROLL
    for (int c = 0; c < CHANNELS; ++c) {
        sums[c] = 0;
        UNROLL
        for (int tap = 0; tap < TAPS_ACROSS; ++tap)
            sums[c] += weights[tap] *
                       (Totals)(pixels[tap][c], pixels[tap + 2][c], pixels[tap + 4][c], pixels[tap + 6][c]);
    }
}

KERNEL void halve_runs(FUSED(src), int2 from, int top, float gain, int rows, int2 size, FUSED(dst)) {
    PLACE((size.x + 3) / 4, (size.y + rows - 1) / rows);
    const Total weights[] = {DOWN};
    int columns[REACH];
    UNROLL
    for (int i = 0; i < REACH; ++i) columns[i] = source_of(8 * x - BEFORE + i, from.x);
    Totals sums[TAPS_DOWN][CHANNELS] = {0};
    _Pragma("unroll 1") for (int row = 0; row < 2 * (rows - 1) + TAPS_DOWN; ++row) {
        UNROLL
        for (int i = 0; i < (TAPS_DOWN - 1) * CHANNELS; ++i)
            sums[i / CHANNELS][i % CHANNELS] = sums[i / CHANNELS + 1][i % CHANNELS];
        weigh_row(PASS_FUSED(src), columns, 8 * x + 8 <= from.x, source_of(top + 2 * rows * y + row, from.y),
                  sums[TAPS_DOWN - 1]);
        const int first = row + 1 - TAPS_DOWN;
        if (first < 0 || first % 2 != 0 || rows * y + first / 2 >= size.y) continue;
        Sample run[4 * CHANNELS];
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) {
            Totals sum = 0;
            UNROLL
            for (int tap = 0; tap < TAPS_DOWN; ++tap) sum = add_row(sum, weights[tap], sums[tap][c]);
            const Total each[] = {sum.x, sum.y, sum.z, sum.w};
            UNROLL
            for (int lane = 0; lane < 4; ++lane) run[lane * CHANNELS + c] = rounded(each[lane], gain);
        }
        STORE_RUN(dst, 4 * x, rows * y + first / 2, run);
    }
}
