// Combines long windows along a row. `Sample`, `Total`, `COMBINE`, `NOTHING`, `BORDER`, `CHANNELS`, `BLOCK`
// and `ALIGNED` come from the emitter. `extent` holds the samples before the position, and the window's
// length.

INLINE void load_pixel(const global Sample* line, int x, int width, Sample outside, Total* pixel) {
    x = BORDER(x, width);
    UNROLL
    for (int c = 0; c < CHANNELS; ++c) pixel[c] = x < 0 ? outside : line[x * CHANNELS + c];
}

#ifdef SERIAL

INLINE void combine_lines(Total* restrict result, const Total* a, const Total* b, int count) {
    for (int i = 0; i < count; ++i) result[i] = COMBINE(a[i], b[i]);
}

// Windows of 1, 2, 4, ... pixels come each from the one before, and the length's bits say which to take.
INLINE void slide_across(const global Sample* line, int x0, int width, int2 extent, Sample outside,
                         Total* restrict totals) {
    Total buffers[2][(TILE + LONGEST) * CHANNELS] __attribute__((aligned(64)));
    const int pixels = min(TILE, width - x0), left = x0 - extent.x;
    int held = pixels + extent.y - 1;
    const int first = clamp(-left, 0, held), last = clamp(width - left, first, held);
    for (int i = 0; i < first; ++i) load_pixel(line, left + i, width, outside, buffers[0] + i * CHANNELS);
    for (int i = first * CHANNELS; i < last * CHANNELS; ++i) buffers[0][i] = line[left * CHANNELS + i];
    for (int i = last; i < held; ++i) load_pixel(line, left + i, width, outside, buffers[0] + i * CHANNELS);
    for (int i = 0; i < pixels * CHANNELS; ++i) totals[i] = NOTHING;
    for (int span = 1, side = 0;; span *= 2, side = 1 - side) {
        const Total* spans = buffers[side];
        if (extent.y & span) {
            const Total* taken = spans + (extent.y & (span - 1)) * CHANNELS;
            for (int i = 0; i < pixels * CHANNELS; ++i) totals[i] = COMBINE(totals[i], taken[i]);
        }
        if (2 * span > extent.y) return;
        held -= span;
        combine_lines(buffers[1 - side], spans, spans + span * CHANNELS, held * CHANNELS);
    }
}

#else

// BLOCK pixels from any column on. Inside the row they come from aligned words.
INLINE void load_block(const global Sample* line, int x, int width, Sample outside, Total* block) {
    if (!ALIGNED || x < 0 || x > width - BLOCK - 4) {
        UNROLL
        for (int i = 0; i < BLOCK; ++i) load_pixel(line, x + i, width, outside, block + i * CHANNELS);
        return;
    }
    const int start = x * CHANNELS * (int)sizeof(Sample), shift = (start & 3) * 8,
              in_word = 4 / sizeof(Sample);
    const global uint* words = (const global uint*)line + (start >> 2);
    UNROLL
    for (int i = 0; i < BLOCK * CHANNELS; ++i) {
        const uint word = words[i / in_word] >> shift | words[i / in_word + 1] << 1 << (31 - shift);
        block[i] = in_word == 4 ? (Sample)byte_of(word, i % 4) : (Sample)(word >> i % in_word * 16);
    }
}

// The windows of a block share their middle. Each adds the end of the first block and the start of the last.
INLINE void slide_across(const global Sample* line, int x0, int width, int2 extent, Sample outside,
                         Total* totals) {
    const int left = x0 - extent.x;
    Total run[CHANNELS], block[BLOCK * CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; ++c) run[c] = NOTHING;
    _Pragma("unroll 1") for (int k = BLOCK; k < extent.y; k += BLOCK) {
        load_block(line, left + k, width, outside, block);
        UNROLL
        for (int i = 0; i < BLOCK * CHANNELS; ++i)
            if (i / CHANNELS < extent.y - k) run[i % CHANNELS] = COMBINE(run[i % CHANNELS], block[i]);
    }
    load_block(line, left, width, outside, block);
    UNROLL
    for (int i = BLOCK * CHANNELS - 1; i >= 0; --i)
        totals[i] = run[i % CHANNELS] = COMBINE(run[i % CHANNELS], block[i]);
    load_block(line, left + extent.y, width, outside, block);
    UNROLL
    for (int i = 0; i < (BLOCK - 1) * CHANNELS; ++i) {
        if (i >= CHANNELS) block[i] = COMBINE(block[i - CHANNELS], block[i]);
        totals[i + CHANNELS] = COMBINE(totals[i + CHANNELS], block[i]);
    }
}

#endif
