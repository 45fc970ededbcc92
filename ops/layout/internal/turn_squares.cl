// Swaps rows and columns, in squares of SIDE pixels that a work-item loads and stores in whole words.
// Neighbouring work-items take STRIP squares across and then go down, so that both their loads and their
// stores lie together.
#define STRIP 8

// `size` is the source's. Each of `step` is -1 if that axis of the source is read backwards.
KERNEL void turn_squares(FUSED(src), int2 size, int2 step, FUSED(dst)) {
    const int left = (get_global_id(1) * STRIP + get_global_id(0) % STRIP) * SIDE,
              top = get_global_id(0) / STRIP * SIDE;
    if (left >= size.x || top >= size.y) return;
    union {
        uint words[SIDE * CHANNELS * sizeof(Sample) / 4];
        Sample samples[SIDE * CHANNELS];
    } rows[SIDE];
    UNROLL
    for (int y = 0; y < SIDE; ++y) {
        const int row = min(top + y, size.y - 1);
        LOAD_RUN(src, left, step.y < 0 ? size.y - 1 - row : row, rows[y].words);
    }
    UNROLL
    for (int x = 0; x < SIDE; ++x) {
        Sample column[SIDE * CHANNELS];
        UNROLL
        for (int i = 0; i < SIDE * CHANNELS; ++i)
            column[i] = rows[i / CHANNELS].samples[x * CHANNELS + i % CHANNELS];
        if (left + x < size.x) STORE_RUN(dst, top, step.x < 0 ? size.x - 1 - left - x : left + x, column);
    }
}
