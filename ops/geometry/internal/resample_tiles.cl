// Resampling on a GPU. A work-group weighs the rows that its tile of WIDTH columns needs into local memory,
// with a line for each channel. Each work-item then weighs those lines down the columns, for a run of four
// pixels.

// Takes every TEAMS-th of the tile's `count` rows through one column. `sums` starts at the first of them.
INLINE void weigh_column(FUSED(src), int2 from, int2 first, int count, const Total* weights, bool is_inside,
                         local Total* sums) {
    int columns[TAPS_ACROSS];
    UNROLL
    for (int tap = 0; tap < TAPS_ACROSS; ++tap)
        columns[tap] = is_inside ? first.x + tap : source_of(first.x + tap, from.x);
    _Pragma("unroll 4") for (int row = 0; row < count; row += TEAMS) {
        const int y = is_inside ? first.y + row : source_of(first.y + row, from.y);
        Total sum[CHANNELS] = {0};
        UNROLL
        for (int tap = 0; tap < TAPS_ACROSS; ++tap) {
            Sample pixel[CHANNELS];
            LOAD(src, columns[tap], y, pixel);
            UNROLL
            for (int c = 0; c < CHANNELS; ++c)
                sum[c] = IS_FLOAT && weights[tap] == 0 ? sum[c] : sum[c] + weights[tap] * pixel[c];
        }
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) sums[(row * CHANNELS + c) * WIDTH] = sum[c];
    }
}

// `lines` starts at the run's first tap.
INLINE void weigh_run(local const Totals* lines, global const Total* weights, float gain, Sample* run) {
    UNROLL
    for (int c = 0; c < CHANNELS; ++c) {
        Totals sum = 0;
        UNROLL
        for (int tap = 0; tap < TAPS_DOWN; ++tap)
            sum = add_row(sum, weights[tap], lines[(tap * CHANNELS + c) * (WIDTH / LANES)]);
        const Total each[LANES] = {sum.x, sum.y, sum.z, sum.w};
        UNROLL
        for (int lane = 0; lane < LANES; ++lane) run[lane * CHANNELS + c] = rounded(each[lane], gain);
    }
}

KERNEL void resample_tiles(FUSED(src), int2 from, IN(int, columns), IN(Total, across), IN(int, rows),
                           IN(Total, down), float gain, int height, int2 size, local Totals* lines,
                           FUSED(dst)) {
    const int x0 = get_group_id(0) * WIDTH, y0 = get_global_id(1) * height, y1 = min(y0 + height, size.y);
    const int top = AT(rows, y0, 0), end = AT(rows, y1 - 1, 0) + TAPS_DOWN;
    // One answer serves the whole tile, since neighbours that differed would each wait for the other's loop.
    const bool is_inside = AT(columns, x0, 0) >= 0 &&
                           AT(columns, min(x0 + WIDTH, size.x) - 1, 0) + TAPS_ACROSS <= from.x && top >= 0 &&
                           end <= from.y;
    for (uint i = get_local_id(0); i < WIDTH * TEAMS; i += get_local_size(0)) {
        const int x = min(x0 + (int)(i % WIDTH), size.x - 1), team = i / WIDTH;
        const int2 first = (int2)(AT(columns, x, 0), top + team);
        Total weights[TAPS_ACROSS];
        UNROLL
        for (int tap = 0; tap < TAPS_ACROSS; ++tap) weights[tap] = AT(across, x * TAPS_ACROSS + tap, 0);
        local Total* sums = (local Total*)lines + team * CHANNELS * WIDTH + i % WIDTH;
        if (is_inside)
            weigh_column(PASS_FUSED(src), from, first, end - first.y, weights, true, sums);
        else
            weigh_column(PASS_FUSED(src), from, first, end - first.y, weights, false, sums);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    _Pragma("unroll 1") for (uint i = get_local_id(0); i < (y1 - y0) * (WIDTH / LANES);
                             i += get_local_size(0)) {
        const int column = i % (WIDTH / LANES) * LANES, y = y0 + i / (WIDTH / LANES);
        Sample run[LANES * CHANNELS];
        weigh_run(lines + (AT(rows, y, 0) - top) * (CHANNELS * WIDTH / LANES) + column / LANES,
                  SPAN(down, y * TAPS_DOWN, 0, TAPS_DOWN), gain, run);
        if (x0 + column < size.x) STORE_RUN(dst, x0 + column, y, run);
    }
}
