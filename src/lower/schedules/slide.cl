// Combines large windows for the pixels of a row. `Sample`, `Total`, `combine`, `border`, `IDENTITY`,
// `CHANNELS` and the other names that are not defined here come from slide_kernel.cpp. `extent` holds the
// columns before the position, and all of them. A null `line` lies outside a constant border. `Stored`
// differs from `Sample` only for halves, which `read_sample` turns into floats.

INLINE void load_pixel(const global Stored* line, int x, int width, Sample outside, Total* pixel) {
    x = border(x, width);
    UNROLL
    for (int c = 0; c < CHANNELS; ++c)
        pixel[c] = x < 0 || !line ? outside : read_sample(line, x * CHANNELS + c);
}

// Loops over a work-item's own lines run on to a multiple of 128 samples, which spares them a slow remainder.
#define EACH_SAMPLE(pixels) for (int i = 0; i < (((pixels) * CHANNELS + 127) & ~127); ++i)

INLINE void load_line(const global Stored* line, int left, int pixels, int width, Sample outside,
                      Total* held) {
    const int first = line ? clamp(-left, 0, pixels) : pixels, last = clamp(width - left, first, pixels);
    for (int i = 0; i < first; ++i) load_pixel(line, left + i, width, outside, held + i * CHANNELS);
    for (int i = first * CHANNELS; i < last * CHANNELS; ++i) held[i] = read_sample(line, left * CHANNELS + i);
    for (int i = last; i < pixels; ++i) load_pixel(line, left + i, width, outside, held + i * CHANNELS);
}

// Adds a row to the sums of the columns, and takes another out unless `mask` is 0.
INLINE void move_sums(const global Sample* gained, const global Sample* lost, Sample mask, int left,
                      int pixels, int width, uint* sums) {
    const int first = clamp(-left, 0, pixels), last = clamp(width - left, first, pixels);
    for (int i = first * CHANNELS; i < last * CHANNELS; ++i)
        sums[i] += (uint)gained[left * CHANNELS + i] - (uint)(Sample)(lost[left * CHANNELS + i] & mask);
    IN_LANES(1)
    for (int j = 0; j < pixels - (last - first); ++j) {
        const int i = j < first ? j : j + last - first, start = border(left + i, width) * CHANNELS;
        UNROLL
        for (int c = 0; c < CHANNELS; ++c)
            sums[i * CHANNELS + c] += (uint)gained[start + c] - (uint)(Sample)(lost[start + c] & mask);
    }
}

// Entry `i` of `running` gets the sum of its channel's columns before `i`. It may wrap, which no difference
// shows.
INLINE void sum_along(const uint* sums, int pixels, uint* running) {
    const Lanes zeros = (uint)get_num_groups(2) - 1;
    Lanes carry = 0;
    for (int i = 0; i < (pixels + 1) * CHANNELS; i += LANES) {
        const Lanes own = *(const Lanes*)(sums + i);
        *(Lanes*)(running + i) = running_sum(own, CHANNELS, &carry, zeros) - own;
    }
}

// Windows of 1, 4, 16, ... pixels come each from the one before, and the length's digits say how many to
// take.
INLINE void slide_line(const global Sample* line, int x0, int width, int2 extent, Sample outside,
                       Total* totals) {
    Total buffers[2][(TILE + LONGEST) * CHANNELS + 128] __attribute__((aligned(64)));
    const int pixels = min(TILE, width - x0);
    int held = pixels + extent.y - 1;
    load_line(line, x0 - extent.x, held, width, outside, buffers[0]);
    EACH_SAMPLE(pixels) totals[i] = IDENTITY;
    for (int span = 1, side = 0, taken = 0;; span *= 4, side = 1 - side) {
        const Total* spans = buffers[side];
        const int step = span * CHANNELS;
        for (; (extent.y - taken) % (4 * span) > 0; taken += span)
            EACH_SAMPLE(pixels) totals[i] = combine(totals[i], (spans + taken * CHANNELS)[i]);
        if (taken == extent.y) return;
        held -= 3 * span;
        EACH_SAMPLE(held)
        buffers[1 - side][i] = combine(combine(spans[i], (spans + step)[i]),
                                       combine((spans + 2 * step)[i], (spans + 3 * step)[i]));
    }
}

// Word `i` of the samples from column `x` on, from the two aligned words that hold it.
INLINE uint word_of_line(const global Sample* line, int x, int i) {
    const int start = x * CHANNELS * (int)sizeof(Sample), shift = (start & 3) * 8;
    const global uint* words = (const global uint*)line + (start >> 2);
    return words[i] >> shift | words[i + 1] << 1 << (31 - shift);
}

// Adds up whole blocks of bytes, two sums to a register. The longest window cannot overflow their 16 bits.
INLINE void add_blocks(const global Sample* line, int x, int blocks, Total* run) {
    uint even[BLOCK * CHANNELS / 4] = {0}, odd[BLOCK * CHANNELS / 4] = {0};
    _Pragma("unroll 2") for (int k = 0; k < blocks; ++k) {
        UNROLL
        for (int i = 0; i < BLOCK * CHANNELS / 4; ++i) {
            const uint word = word_of_line(line, x, k * (BLOCK * CHANNELS / 4) + i);
            even[i] += word & 0x00ff00ff;
            odd[i] += word >> 8 & 0x00ff00ff;
        }
    }
    UNROLL
    for (int i = 0; i < BLOCK * CHANNELS; ++i)
        run[i % CHANNELS] += (i % 2 ? odd[i / 4] : even[i / 4]) >> i % 4 / 2 * 16 & 0xffff;
}

// BLOCK pixels from any column on. Inside the row they come from aligned words.
INLINE void load_block(const global Sample* line, int x, int width, Sample outside, Total* block) {
    if (!ALIGNED || x < 0 || x > width - BLOCK - 4) {
        UNROLL
        for (int i = 0; i < BLOCK; ++i) load_pixel(line, x + i, width, outside, block + i * CHANNELS);
        return;
    }
    const int in_word = 4 / sizeof(Sample);
    UNROLL
    for (int i = 0; i < BLOCK * CHANNELS; ++i) {
        const uint word = word_of_line(line, x, i / in_word);
        block[i] = in_word == 4 ? (Sample)byte_of(word, i % 4) : (Sample)(word >> i % in_word * 16);
    }
}

// The windows of a block share their middle. Each adds the end of the first block and the start of the last.
INLINE void slide_block(const global Sample* line, int x0, int width, int2 extent, Sample outside,
                        Total* totals) {
    const int left = x0 - extent.x;
    Total run[CHANNELS], block[BLOCK * CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; ++c) run[c] = IDENTITY;
    const int packed =
        SUMS_BYTES && ALIGNED && left >= 0 && left <= width - extent.y - 4 ? extent.y / BLOCK - 1 : 0;
    if (packed > 0) add_blocks(line, left + BLOCK, packed, run);
    _Pragma("unroll 1") for (int k = BLOCK * (1 + packed); k < extent.y; k += BLOCK) {
        load_block(line, left + k, width, outside, block);
        UNROLL
        for (int i = 0; i < BLOCK * CHANNELS; ++i)
            if (i / CHANNELS < extent.y - k) run[i % CHANNELS] = combine(run[i % CHANNELS], block[i]);
    }
    load_block(line, left, width, outside, block);
    UNROLL
    for (int i = BLOCK * CHANNELS - 1; i >= 0; --i)
        totals[i] = run[i % CHANNELS] = combine(run[i % CHANNELS], block[i]);
    load_block(line, left + extent.y, width, outside, block);
    UNROLL
    for (int i = 0; i < (BLOCK - 1) * CHANNELS; ++i) {
        if (i >= CHANNELS) block[i] = combine(block[i - CHANNELS], block[i]);
        totals[i + CHANNELS] = combine(totals[i + CHANNELS], block[i]);
    }
}
