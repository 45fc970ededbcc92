// Swaps rows and columns on a CPU. A work-item walks along SIDE rows of the source, and takes each square
// tile through a plane for each channel. `size` is the source's. Each of `step` is -1 if that axis of the
// source is read backwards.
typedef Scalar Planes[CHANNELS][SIDE][SIDE];

INLINE void transpose_planes(Planes from, Planes to, int2 count) {
    for (int c = 0; c < CHANNELS; ++c) {
        for (int y = 0; y < count.y; y += LANES) {
            for (int x = 0; x < count.x; x += LANES) {
                Lanes square[LANES];
                UNROLL
                for (int i = 0; i < LANES; ++i) square[i] = *(Lanes*)&from[c][y + i][x];
                transpose_square(square);
                UNROLL
                for (int i = 0; i < LANES; ++i) *(Lanes*)&to[c][x + i][y] = square[i];
            }
        }
    }
}

// A CPU does not foresee the reads of so many rows.
#define FOR_CACHE_LINES(x) \
    UNROLL                 \
    for (int x = 0; x < SIDE; x += 64 / (CHANNELS * sizeof(Scalar)))

KERNEL void turn_tiles(FUSED(src), int2 size, int2 step, FUSED(dst)) {
    const int top = get_global_id(0) * SIDE;
    Planes rows __attribute__((aligned(64))), columns __attribute__((aligned(64)));
    for (int left = 0; left < size.x; left += SIDE) {
        const int2 count = min(size - (int2)(left, top), (int2)SIDE);
        for (int y = 0; y < count.y; ++y) {
            const int row = step.y < 0 ? size.y - 1 - top - y : top + y;
            FOR_CACHE_LINES(x) PREFETCH(src, left + SIDE + x, row);
            for (int x = 0; x < count.x; ++x) {
                Scalar pixel[CHANNELS];
                LOAD(src, left + x, row, pixel);
                UNROLL
                for (int c = 0; c < CHANNELS; ++c) rows[c][y][x] = pixel[c];
            }
        }
        transpose_planes(rows, columns, count);
        for (int y = 0; y < count.x; ++y) {
            const int row = step.x < 0 ? size.x - 1 - left - y : left + y;
            FOR_CACHE_LINES(x) PREFETCH(dst, top + x, row + step.x * SIDE);
            for (int x = 0; x < count.y; ++x) {
                Scalar pixel[CHANNELS];
                UNROLL
                for (int c = 0; c < CHANNELS; ++c) pixel[c] = columns[c][y][x];
                STORE(dst, top + x, row, pixel);
            }
        }
    }
}
