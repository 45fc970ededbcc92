// The medians of large windows, in the terms of slide.cl.

// A GPU's histogram of a window of bytes. Those of a work-group are interleaved, two counts to a word, so
// that each work-item keeps to its own bank of local memory.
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

// A CPU keeps a histogram for each column of a tile, and moves the window's along the row by adding one and
// taking one out (Perreault and Hebert). A histogram has counts for 16 buckets, and for the 16 levels in
// each. They are cumulative, so that one comparison finds the bucket or the level.
typedef struct {
    uchar16 buckets[TILE + LARGEST_MEDIAN], levels[16][TILE + LARGEST_MEDIAN];
} Columns;

INLINE void clear_columns(Columns* columns, int count) {
    for (int x = 0; x < count; ++x) columns->buckets[x] = 0;
    for (int bucket = 0; bucket < 16; ++bucket)
        for (int x = 0; x < count; ++x) columns->levels[bucket][x] = 0;
}

// From entry 15 - n on, it holds what a sample of n adds to cumulative counts.
constant uchar count_steps[31] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1,
                                  1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

// Adds one channel of a row to the columns, or takes it out.
INLINE void count_in_columns(Columns* columns, const Total* row, int count, const bool leaves) {
    for (int x = 0; x < count; ++x) {
        const uint sample = row[x * CHANNELS];
        const uchar16 bucket = vload16(0, count_steps + 15 - sample / 16),
                      level = vload16(0, count_steps + 15 - sample % 16);
        columns->buckets[x] += leaves ? -bucket : bucket;
        columns->levels[sample / 16][x] += leaves ? -level : level;
    }
}

INLINE int how_many_within(ushort16 counts, ushort limit) {
    const ulong2 within = as_ulong2(convert_char16(counts <= limit));
    return (popcount(within.x) + popcount(within.y)) / 8;
}

INLINE ushort16 sum_of_columns(const uchar16* columns, int count) {
    ushort16 sum = 0;
    _Pragma("unroll 1") for (int x = 0; x < count; ++x) sum += convert_ushort16(columns[x]);
    return sum;
}

// Count 15 + n is of the samples under bucket n. PoCL's vstore16 would store them one by one.
typedef union {
    ushort16 vectors[2];
    ushort counts[32];
} CountsUnder;

// Only the levels of the median's bucket move with the window. Any other's catch up once they are needed.
// Between two pixels, the counts lack the next window's last column.
INLINE void medians_of_columns(const Columns* columns, int pixels, int2 size, Total* medians) {
    const int last = size.x - 1, rank = size.x * size.y / 2;
    ushort16 buckets = sum_of_columns(columns->buckets, last), levels = 0, parked[17];
    int parked_at[17], bucket = 16;
    for (int i = 0; i < 16; ++i) parked_at[i] = -size.x;
    CountsUnder under = {{0}};
    for (int x = 0; x < pixels; ++x) {
        buckets += convert_ushort16(columns->buckets[x + last]);
        const int found = how_many_within(buckets, rank);
        under.vectors[1] = buckets;
        buckets -= convert_ushort16(columns->buckets[x]);
        if (found != bucket) {
            parked[bucket] = levels, parked_at[bucket] = x;
            bucket = found;
            const uchar16* const own = columns->levels[bucket];
            const int from = parked_at[bucket];
            levels = 2 * (x - from) > last ? sum_of_columns(own + x, last)
                                           : parked[bucket] + sum_of_columns(own + from + last, x - from) -
                                                 sum_of_columns(own + from, x - from);
        }
        levels += convert_ushort16(columns->levels[bucket][x + last]);
        medians[x] = 16 * bucket + how_many_within(levels, rank - under.counts[15 + bucket]);
        levels -= convert_ushort16(columns->levels[bucket][x]);
    }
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

INLINE void bisect_medians(const global Stored* const* lines, int rows, int x0, int width, int2 extent,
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
            for (int i = first; i < end; ++i) keys[r][i] = KEY_OF(read_sample(lines[r], left + i));
            IN_LANES(1)
            for (int j = 0; j < length - (end - first); ++j) {
                const int i = j < first ? j : j + end - first;
                const int x = border(x0 - extent.x + (start + i) / CHANNELS, width);
                const Sample sample = x < 0 || !lines[r]
                                          ? outside
                                          : read_sample(lines[r], x * CHANNELS + (start + i) % CHANNELS);
                keys[r][i] = KEY_OF(sample);
            }
        }
        bisect(taps, count, medians);
        for (int i = 0; i < min(BISECTED, TILE * CHANNELS - start); ++i)
            totals[start + i] = SAMPLE_OF(medians[i]);
    }
}
