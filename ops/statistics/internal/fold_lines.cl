// Three rounds of `fold_blocks` in one pass on a CPU, along the rows or down the columns. Integers may be
// combined in any order.
#define BLOCK 16
#define RUN (BLOCK * BLOCK * BLOCK)
#define ROWS_AT_ONCE 4

INLINE Sample folded(Sample total, Sample sample) {
    return ORDER == 0 ? total + sample : (ORDER > 0 ? sample > total : sample < total) ? sample : total;
}

#if IS_FLOAT
// It stands past the end. A sum adds zeros there, as the primitive's border does, and a NaN never wins.
#define NOTHING (ORDER == 0 ? 0 : NAN)
#define CHUNK (BLOCK * BLOCK)

INLINE Sample fold_block(const Sample* samples) {
    Sample total = samples[0];
    UNROLL
    for (int i = 1; i < BLOCK; ++i) total = folded(total, samples[i]);
    return total;
}

// Floats keep the order of `fold_blocks`, so only their loads, and the steps before those, run in vectors.
INLINE void fold_run(FUSED(src), int left, int y, int count, Sample* totals) {
    Sample lines[CHANNELS][CHUNK] __attribute__((aligned(64))), blocks[BLOCK], chunks[CHANNELS][BLOCK];
    for (int chunk = 0; chunk < BLOCK; ++chunk) {
        const int length = min(CHUNK, count - chunk * CHUNK);
        IN_VECTORS
        for (int x = 0; x < length; ++x) {
            Sample pixel[CHANNELS];
            LOAD(src, left + chunk * CHUNK + x, y, pixel);
            UNROLL
            for (int c = 0; c < CHANNELS; ++c) lines[c][x] = pixel[c];
        }
        ROLLED
        for (int c = 0; c < CHANNELS; ++c) {
            chunks[c][chunk] = NOTHING;
            if (length <= 0) continue;
            for (int x = length; x < CHUNK; ++x) lines[c][x] = NOTHING;
            UNROLL
            for (int i = 0; i < BLOCK; ++i) blocks[i] = fold_block(lines[c] + i * BLOCK);
            chunks[c][chunk] = fold_block(blocks);
        }
    }
    for (int c = 0; c < CHANNELS; ++c) totals[c] = fold_block(chunks[c]);
}
#else
INLINE void fold_run(FUSED(src), int left, int y, int count, Sample* totals) {
    if (ORDER != 0) LOAD(src, left, y, totals);
    IN_LANES(32)
    for (int x = 0; x < count; ++x) {
        Sample pixel[CHANNELS];
        LOAD(src, left + x, y, pixel);
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) totals[c] = folded(totals[c], pixel[c]);
    }
}
#endif

// A work-item takes one run in each of so many `rows`.
KERNEL void fold_across(FUSED(src), int2 size, int rows, FUSED(dst)) {
    const int left = get_global_id(0) * RUN, top = get_global_id(1) * rows;
    for (int y = top; y < top + min(rows, size.y - top); ++y) {
        Sample totals[CHANNELS] = {0};
        fold_run(PASS_FUSED(src), left, y, min(RUN, size.x - left), totals);
        STORE(dst, get_global_id(0), y, totals);
    }
}

// A work-item takes one run of integers in each of so many `columns`, which are at most WIDEST.
KERNEL void fold_down(FUSED(src), int2 size, int columns, FUSED(dst)) {
    const int left = get_global_id(0) * columns, count = min(columns, size.x - left);
    const int top = get_global_id(1) * RUN, rows = min(RUN, size.y - top);
    Sample totals[CHANNELS][WIDEST] __attribute__((aligned(64))), pixel[CHANNELS];
    for (int x = 0; x < count; ++x) {
        LOAD(src, left + x, top, pixel);
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) totals[c][x] = pixel[c];
    }
    for (int y = 1; y < rows; y += ROWS_AT_ONCE) {
        IN_VECTORS
        for (int x = 0; x < count; ++x) {
            UNROLL
            for (int i = 0; i < ROWS_AT_ONCE; ++i) {
                // Past the end, an extreme may take the last row again, but a sum may not.
                const Sample kept = ORDER != 0 || y + i < rows ? -1 : 0;
                LOAD(src, left + x, top + min(y + i, rows - 1), pixel);
                UNROLL
                for (int c = 0; c < CHANNELS; ++c) totals[c][x] = folded(totals[c][x], pixel[c] & kept);
            }
        }
    }
    for (int x = 0; x < count; ++x) {
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) pixel[c] = totals[c][x];
        STORE(dst, left + x, get_global_id(1), pixel);
    }
}
