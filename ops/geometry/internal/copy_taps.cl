// Gets the taps of a row's columns on a CPU, where they lie far apart. A stretch of the row is loaded into a
// line of whole pixels, and each column's GROUP neighbours are copied from there as a few words.
#define TAP_WORDS (int)((GROUP * CHANNELS * sizeof(Sample) + 3) / 4)

typedef uint __attribute__((aligned(1), may_alias)) Word;
typedef uint TapWords[TAP_WORDS][MOST_COLUMNS];

INLINE void copy_pixel(FUSED(src), int x, int y, Sample* samples) {
    Sample pixel[CHANNELS];
    LOAD(src, x, y, pixel);
    UNROLL
    for (int c = 0; c < CHANNELS; ++c) samples[c] = pixel[c];
}

// `first` is even. Two pixels of a camera's frame share their colours, and only in a loop over such pairs
// does LLVM load those in vectors.
INLINE void load_stretch(FUSED(src), int first, int y, int length, Sample* line) {
    for (int pair = first >> 1, i = 0; i < length / 2; ++pair, ++i) {
        UNROLL
        for (int k = 0; k < 2; ++k)
            copy_pixel(PASS_FUSED(src), 2 * pair + k, y, line + (2 * (ptrdiff_t)i + k) * CHANNELS);
    }
    if (length % 2 > 0) copy_pixel(PASS_FUSED(src), first + length - 1, y, line + (length - 1) * CHANNELS);
}

// `offsets` counts samples. A column's last word may reach three bytes past its taps.
INLINE void copy_taps(const Sample* line, const int* offsets, int count, TapWords words) {
    IN_LANES(1) _Pragma("unroll 4") for (int i = 0; i < count; ++i) {
        const Word* taps = (const Word*)(line + offsets[i]);
        UNROLL
        for (int k = 0; k < TAP_WORDS; ++k) words[k][i] = taps[k];
    }
}

// The word that holds sample `k` of the taps, and the sample's first bit in it.
#define WORD_OF(k) ((k) * (int)sizeof(Sample) / 4)
#define BIT_OF(k) ((k) * (int)sizeof(Sample) % 4 * 8)
