// Combines large windows for the pixels of a row. `Sample`, `Total`, `combine`, `border`, `IDENTITY`,
// `CHANNELS` and the other names that are not defined here come from slide_kernel.cpp. `extent` holds the
// columns before the position, and all of them. A null `line` lies outside a constant border.

INLINE void load_pixel(const global Sample* line, int x, int width, Sample outside, Total* pixel) {
    x = border(x, width);
    UNROLL
    for (int c = 0; c < CHANNELS; ++c) pixel[c] = x < 0 || !line ? outside : line[x * CHANNELS + c];
}

// The histogram of a window of bytes. Those of a work-group are interleaved, two counts to a word, so that
// each work-item keeps to its own bank of local memory.
typedef struct {
    local ushort* counts;
    // The last median, and how many samples lie under it.
    int level, under;
} Histogram;

#define COUNT(histogram, level) (histogram)->counts[((level) >> 1) * (2 * HISTOGRAMS) + ((level) & 1)]

INLINE void start_histogram(Histogram* histogram, local uint* words) {
    histogram->counts = (local ushort*)(words + get_local_id(0));
    histogram->level = histogram->under = 0;
    for (int level = 0; level < 256; ++level) COUNT(histogram, level) = 0;
}

INLINE void count_sample(Histogram* histogram, int sample, int change) {
    COUNT(histogram, sample) += change;
    histogram->under += sample < histogram->level ? change : 0;
}

// Adds one channel of a window's row to the histogram, or takes it out.
INLINE void count_row(Histogram* histogram, const global Sample* line, int x, int channels, int channel,
                      int width, int2 extent, Sample outside, int change) {
    const int left = x - extent.x;
    if (line && left >= 0 && left <= width - extent.y) {
        const global Sample* samples = line + left * channels + channel;
        _Pragma("unroll 4") for (int k = 0; k < extent.y; ++k)
            count_sample(histogram, samples[k * channels], change);
        return;
    }
    for (int k = 0; k < extent.y; ++k) {
        const int column = border(left + k, width);
        count_sample(histogram, column < 0 || !line ? outside : line[column * channels + channel], change);
    }
}

// The median moves little from one window to the next.
INLINE int find_median(Histogram* histogram, int taps) {
    while (histogram->under > taps / 2) {
        --histogram->level;
        histogram->under -= COUNT(histogram, histogram->level);
    }
    while (histogram->under + COUNT(histogram, histogram->level) <= taps / 2) {
        histogram->under += COUNT(histogram, histogram->level);
        ++histogram->level;
    }
    return histogram->level;
}

// A number that sorts as the sample does, and back.
#if SAMPLE_IS_FLOAT
#define KEY_OF(sample) (as_int(sample) ^ (as_int(sample) >> 31 & INT_MAX))
#define SAMPLE_OF(key) as_float(key ^ (key >> 31 & INT_MAX))
#else
#define KEY_OF(sample) (Key)(sample)
#define SAMPLE_OF(key) (key)
#endif

// A CPU finds the medians of BISECTED samples at once, bit by bit: each is the greatest key that at most half
// of its window lies under. A loop over those samples takes TAPS_AT_ONCE taps.
#define BISECTED (int)(512 / sizeof(Key))
#define TAPS_AT_ONCE 8

INLINE void bisect(const Key* const* taps, int count, Key* medians) {
    for (int i = 0; i < BISECTED; ++i) medians[i] = LEAST_KEY;
    for (uint bit = 1u << (8 * sizeof(Key) - 1); bit > 0; bit >>= 1) {
        Key tried[BISECTED];
        ushort under[BISECTED];
        for (int i = 0; i < BISECTED; ++i) tried[i] = medians[i] ^ bit, under[i] = 0;
        // The counts stay as narrow as the keys for so long as they fit a signed byte.
        for (int start = 0; start < count; start += 15 * TAPS_AT_ONCE) {
            Key found[BISECTED] = {0};
            for (int first = start; first < min(start + 15 * TAPS_AT_ONCE, count); first += TAPS_AT_ONCE) {
                for (int i = 0; i < BISECTED; ++i) {
                    Key own = found[i];
                    UNROLL
                    for (int k = 0; k < TAPS_AT_ONCE; ++k) own += taps[first + k][i] < tried[i];
                    found[i] = own;
                }
            }
            for (int i = 0; i < BISECTED; ++i) under[i] += found[i];
        }
        for (int i = 0; i < BISECTED; ++i) medians[i] ^= under[i] <= count / 2 ? bit : 0;
    }
}

INLINE void bisect_medians(const global Sample* const* lines, int rows, int x0, int width, int2 extent,
                           Sample outside, Total* totals) {
    // The last row is greater than all, and stands in for the taps that are missing from a whole turn.
    Key keys[LARGEST_BISECTED + 1][BISECTED + LARGEST_BISECTED * CHANNELS], medians[BISECTED];
    const Key* taps[LARGEST_BISECTED * LARGEST_BISECTED + TAPS_AT_ONCE];
    const int count = rows * extent.y, length = BISECTED + (extent.y - 1) * CHANNELS;
    for (int i = 0; i < BISECTED; ++i) keys[rows][i] = ~LEAST_KEY;
    for (int r = 0; r < rows; ++r) {
        for (int k = 0; k < extent.y; ++k) taps[r * extent.y + k] = keys[r] + k * CHANNELS;
    }
    for (int k = 0; k < TAPS_AT_ONCE; ++k) taps[count + k] = keys[rows];
    for (int start = 0; start < min(TILE, width - x0) * CHANNELS; start += BISECTED) {
        const int left = (x0 - extent.x) * CHANNELS + start;
        for (int r = 0; r < rows; ++r) {
            const int first = lines[r] ? clamp(-left, 0, length) : length,
                      end = clamp(width * CHANNELS - left, first, length);
            for (int i = first; i < end; ++i) keys[r][i] = KEY_OF(lines[r][left + i]);
            IN_LANES(1)
            for (int j = 0; j < length - (end - first); ++j) {
                const int i = j < first ? j : j + end - first;
                const int x = border(x0 - extent.x + (start + i) / CHANNELS, width);
                const Sample sample =
                    x < 0 || !lines[r] ? outside : lines[r][x * CHANNELS + (start + i) % CHANNELS];
                keys[r][i] = KEY_OF(sample);
            }
        }
        bisect(taps, count, medians);
        for (int i = 0; i < min(BISECTED, TILE * CHANNELS - start); ++i)
            totals[start + i] = SAMPLE_OF(medians[i]);
    }
}

// Loops over a work-item's own lines run on to a multiple of 128 samples, which spares them a slow remainder.
#define EACH_SAMPLE(pixels) for (int i = 0; i < (((pixels) * CHANNELS + 127) & ~127); ++i)

INLINE void load_line(const global Sample* line, int left, int pixels, int width, Sample outside,
                      Total* held) {
    const int first = line ? clamp(-left, 0, pixels) : pixels, last = clamp(width - left, first, pixels);
    for (int i = 0; i < first; ++i) load_pixel(line, left + i, width, outside, held + i * CHANNELS);
    for (int i = first * CHANNELS; i < last * CHANNELS; ++i) held[i] = line[left * CHANNELS + i];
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
