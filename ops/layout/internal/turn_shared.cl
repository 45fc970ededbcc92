// Swaps the rows and columns of three channels through local memory. The runs of turn_squares.cl would lie
// too far apart for those. A work-group takes a square of SIDE pixels, and its work-items load and store runs
// side by side.
#define RUN 4
#define RUNS (SIDE / RUN)

// `size` is the source's. Each of `step` is -1 if that axis of the source is read backwards. A row of
// `square` has one pixel to spare, so that a column does not lie in one bank.
KERNEL void turn_shared(FUSED(src), int2 size, int2 step, FUSED(dst), local Pixel* square) {
    const int left = get_group_id(0) * SIDE, top = get_global_id(1) * SIDE;
    union {
        uint words[3 * RUN * sizeof(Sample) / 4];
        Sample samples[3 * RUN];
    } run;
    _Pragma("unroll 4") for (uint i = get_local_id(0); i < SIDE * RUNS; i += get_local_size(0)) {
        const int x = i % RUNS * RUN, y = i / RUNS, row = min(top + y, size.y - 1);
        LOAD_RUN(src, left + x < size.x ? left + x : left, step.y < 0 ? size.y - 1 - row : row, run.words);
        UNROLL
        for (int k = 0; k < RUN; ++k)
            square[y * (SIDE + 1) + x + k] =
                (Pixel)(run.samples[3 * k], run.samples[3 * k + 1], run.samples[3 * k + 2], 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < SIDE * RUNS; i += get_local_size(0)) {
        const int x = i / RUNS, y = i % RUNS * RUN;
        if (left + x >= size.x || top + y >= size.y) continue;
        Sample column[3 * RUN];
        UNROLL
        for (int k = 0; k < RUN; ++k) {
            const Pixel pixel = square[(y + k) * (SIDE + 1) + x];
            column[3 * k] = pixel.x, column[3 * k + 1] = pixel.y, column[3 * k + 2] = pixel.z;
        }
        STORE_RUN(dst, top + y, step.x < 0 ? size.x - 1 - left - x : left + x, column);
    }
}
