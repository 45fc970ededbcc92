// Three rounds of `fold_blocks` along the rows, in one launch and in the same order. A work-group
// folds BLOCK blocks of BLOCK blocks of BLOCK pixels.
#define BLOCK 16
#define RUN 8

// A sum adds zeros past the end, as the primitive's border does. That decides the sign of a zero.
INLINE Sample folded(Sample total, Sample sample, bool is_inside) {
    if (ORDER == 0) return total + (is_inside ? sample : 0);
    return is_inside && (ORDER > 0 ? sample > total : sample < total) ? sample : total;
}

INLINE void fold_pixels(FUSED(src), int left, int y, int width, Sample* totals) {
    union {
        uint words[RUN * CHANNELS * sizeof(Sample) / 4];
        Sample samples[RUN * CHANNELS];
    } runs[BLOCK / RUN];
    UNROLL
    for (int i = 0; i < BLOCK / RUN; ++i)
        LOAD_RUN(src, left + i * RUN < width ? left + i * RUN : left, y, runs[i].words);
    UNROLL
    for (int i = 0; i < BLOCK * CHANNELS; ++i) {
        const int x = i / CHANNELS, c = i % CHANNELS;
        const Sample sample = runs[x / RUN].samples[x % RUN * CHANNELS + c];
        totals[c] = x == 0 ? sample : folded(totals[c], sample, left + x < width);
    }
}

// Of the block of totals that lie `step` apart, those within `count` exist.
INLINE Sample fold_totals(local const Sample* totals, int step, int count) {
    Sample total = totals[0];
    UNROLL
    for (int i = 1; i < BLOCK; ++i)
        total = folded(total, totals[i * step < count ? i * step : 0], i * step < count);
    return total;
}

// `shared` has the totals of BLOCK * BLOCK blocks for each channel.
KERNEL void fold_rows(FUSED(src), int width, local Sample* shared, FUSED(dst)) {
    const int left = get_group_id(0) * BLOCK * BLOCK * BLOCK, y = get_global_id(1);
    const int blocks = min((width - left - 1) / BLOCK + 1, BLOCK * BLOCK);
    Sample totals[CHANNELS];
    for (int block = get_local_id(0); block < blocks; block += get_local_size(0)) {
        fold_pixels(PASS_FUSED(src), left + block * BLOCK, y, width, totals);
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) shared[c * BLOCK * BLOCK + block] = totals[c];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0) * BLOCK; i < CHANNELS * BLOCK * BLOCK; i += get_local_size(0) * BLOCK) {
        const int count = blocks - i % (BLOCK * BLOCK);
        if (count > 0) shared[i] = fold_totals(shared + i, 1, count);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) > 0) return;
    UNROLL
    for (int c = 0; c < CHANNELS; ++c) totals[c] = fold_totals(shared + c * BLOCK * BLOCK, BLOCK, blocks);
    STORE(dst, get_group_id(0), y, totals);
}
