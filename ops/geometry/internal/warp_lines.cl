// `sample_at` on a CPU, with 1, 2, 4 or 8 TAPS along each axis. A work-item takes each row of its tile
// through three loops: it works out the places in vectors, copies the pixels there one by one, and mixes them
// in vectors. Gather instructions are slower than those copies.
#define PIXEL_BYTES (int)(CHANNELS * sizeof(Sample))
// A run is the taps in one row.
#define RUN_WORDS ((TAPS * PIXEL_BYTES + 3) / 4)
#define FIRST_TAP (-((TAPS - 1) / 2))
#define ROWS_AHEAD 4
#define PREFETCH_STEP 8

// Unrolled, the copies of eight runs of floats would take seconds to build.
#if TAPS == 8 && IS_FLOAT
#define FOR_COPIES IN_LANES(1) ROLLED
#define FOR_RUNS(row) ROLLED for (int row = 0; row < TAPS; ++row)
#else
#define FOR_COPIES IN_LANES(1) _Pragma("unroll 4")
#define FOR_RUNS(row) \
    UNROLL            \
    for (int row = 0; row < TAPS; ++row)
#endif

#if IS_FLOAT
typedef uint Bits;
#define BITS_OF as_uint
#define SAMPLE_OF as_float
#else
typedef Sample Bits;
#define BITS_OF
#define SAMPLE_OF
#endif

typedef uint __attribute__((aligned(1))) Word;
typedef uint Runs[TAPS][RUN_WORDS][TILE_WIDTH];

INLINE void copy_with_border(IN(Sample, src), int2 size, int left, int top, Sample outside, Runs runs,
                             int i) {
    for (int row = 0; row < TAPS; ++row) {
        uint words[RUN_WORDS] = {0};
        UNROLL
        for (int k = 0; k < TAPS * CHANNELS; ++k) {
            const int x = BORDER(left + k / CHANNELS, size.x), y = BORDER(top + row, size.y);
            const Sample sample = (x | y) < 0 ? outside : AT(src, x * CHANNELS + k % CHANNELS, y);
            words[k * sizeof(Sample) / 4] |= (uint)BITS_OF(sample) << k * sizeof(Sample) % 4 * 8;
        }
        UNROLL
        for (int k = 0; k < RUN_WORDS; ++k) runs[row][k][i] = words[k];
    }
}

INLINE float sample_of(Runs runs, int row, int k, int i) {
    return SAMPLE_OF((Bits)(runs[row][k * sizeof(Sample) / 4][i] >> k * sizeof(Sample) % 4 * 8));
}

INLINE float tap_weight(float past, int tap) {
    const float t = fabs(past - (FIRST_TAP + tap));
    if (TAPS == 2) return 1 - t;
    if (TAPS == 4) return t <= 1 ? (1.25f * t - 2.25f) * t * t + 1 : ((3.75f - 0.75f * t) * t - 6) * t + 3;
    return t < 1e-6f ? M_PI_F * M_PI_F / 4 : sinpi(t) * sinpi(t / 4) / (t * t);
}

// Eight taps lie at 32nds of a pixel, so a table has their weights.
typedef float Weights[TAPS][32];

INLINE float weight_of(Weights table, float past, int tap) {
    return TAPS == 8 ? table[tap][(int)(past * 32)] : tap_weight(past, tap);
}

#if TAPS <= 2
INLINE float mixed(Runs runs, int c, int i, float right, float down) {
    const float a = sample_of(runs, 0, c, i);
    if (TAPS == 1) return a;
    const float b = sample_of(runs, 0, CHANNELS + c, i), below_a = sample_of(runs, TAPS - 1, c, i),
                below_b = sample_of(runs, TAPS - 1, CHANNELS + c, i);
    if (IS_FLOAT) {
        const float left = tap_weight(right, 0), own = tap_weight(right, 1);
        return 0 + tap_weight(down, 0) * (0 + left * a + own * b) +
               tap_weight(down, 1) * (0 + left * below_a + own * below_b);
    }
    const float upper = a + right * (b - a);
    return upper + down * (below_a + right * (below_b - below_a) - upper);
}
#else
// More taps than registers hold go a row at a time. `sums` has a line for each channel.
INLINE void mix_rows(Runs runs, Weights table, const float* rights, const float* downs, int count,
                     float sums[CHANNELS][TILE_WIDTH]) {
    float across[TAPS][TILE_WIDTH], total_across[TILE_WIDTH] = {0}, total_down[TILE_WIDTH] = {0};
    _Pragma("nounroll") for (int x = 0; x < TAPS; ++x) {
        IN_LANES(16)
        for (int i = 0; i < count; ++i) total_across[i] += across[x][i] = weight_of(table, rights[i], x);
    }
    _Pragma("nounroll") for (int y = 0; y < TAPS; ++y) {
        IN_LANES(16)
        for (int i = 0; i < count; ++i) {
            const float weight = weight_of(table, downs[i], y);
            total_down[i] += weight;
            UNROLL
            for (int c = 0; c < CHANNELS; ++c) {
                float row = 0;
                UNROLL
                for (int x = 0; x < TAPS; ++x) row += across[x][i] * sample_of(runs, y, x * CHANNELS + c, i);
                sums[c][i] += weight * row;
            }
        }
    }
    for (int c = 0; c < CHANNELS && TAPS == 8; ++c) {
        for (int i = 0; i < count; ++i) sums[c][i] /= total_across[i] * total_down[i];
    }
}
#endif

// Gives the first tap along an axis, and how far the place lies past a pixel. A float of `coarse` or more is
// a whole number of steps, so adding that rounds to one.
INLINE int first_tap(float place, float* past) {
    const float coarse = TAPS == 1 ? 0x1p23f : 0x1p18f, rounded = fabs(place) + coarse - coarse;
    if (TAPS == 1 || IN_32NDS) place = fabs(place) >= coarse ? place : place < 0 ? -rounded : rounded;
    *past = place - floor_of(place);
    return floor_of(place) + FIRST_TAP;
}

KERNEL void warp_lines(IN(Sample, src), int2 from, FUSED(map_x), FUSED(map_y), float outside, int2 size,
                       int rows, FUSED(dst)) {
    const int x0 = get_global_id(0) * TILE_WIDTH, y0 = get_global_id(1) * rows;
    const int count = min(TILE_WIDTH, size.x - x0), pitch = src_extent.pitch;
    global const uchar* bytes = (global const uchar*)src;
    // The last run's words must end inside its row.
    const uint2 inner =
        as_uint2(max((int2)(from.x - (4 * RUN_WORDS - 1) / PIXEL_BYTES, from.y - (TAPS - 1)), (int2)0));
    int lefts[TILE_WIDTH], tops[TILE_WIDTH];
    // The byte of each run, and a guess at that of a later row's. A CPU does not foresee slanted reads.
    int offsets[TILE_WIDTH] = {0}, soon[TILE_WIDTH];
    // A pixel far outside a constant border needs no reads. Any other outer one is near.
    int is_near[TILE_WIDTH];
    float rights[TILE_WIDTH], downs[TILE_WIDTH];
    Runs runs;
    Weights table;
    for (int i = 0; i < TAPS * 32 && TAPS == 8; ++i)
        table[i / 32][i % 32] = tap_weight(i % 32 / 32.0f, i / 32);
    for (int y = y0; y < min(y0 + rows, size.y); ++y) {
        int any_outer = 0;
        for (int i = 0; i < count; ++i) {
            float u, v;
            LOAD(map_x, x0 + i, y, &u);
            LOAD(map_y, x0 + i, y, &v);
            const int left = lefts[i] = first_tap(finite_coordinate(u), rights + i),
                      top = tops[i] = first_tap(finite_coordinate(v), downs + i);
            const int is_outer = (uint)left >= inner.x | (uint)top >= inner.y;
            const int offset = is_outer ? 0 : top * pitch + left * PIXEL_BYTES;
            soon[i] = offset + pitch + ROWS_AHEAD * (uint)(offset - offsets[i]);
            offsets[i] = offset;
            any_outer |= is_outer;
        }
        for (int i = 0; i < count; i += PREFETCH_STEP) prefetch_line(bytes + soon[i]);
        if (inner.x > 0 && inner.y > 0) {
            FOR_COPIES for (int i = 0; i < count; ++i) {
                const int offset = offsets[i];
                FOR_RUNS(row) {
                    UNROLL
                    for (int k = 0; k < RUN_WORDS; ++k)
                        runs[row][k][i] = ((global const Word*)(bytes + row * pitch + offset))[k];
                }
            }
        }
        if (any_outer) {
            int any_near = 0;
            for (int i = 0; i < count; ++i) {
                const int is_far = IS_CONSTANT & ((uint)(lefts[i] + TAPS - 1) >= from.x + TAPS - 1 |
                                                  (uint)(tops[i] + TAPS - 1) >= from.y + TAPS - 1);
                FOR_RUNS(row) {
                    UNROLL
                    for (int k = 0; k < RUN_WORDS; ++k) {
                        uint* word = &runs[row][k][i];
                        *word = is_far ? BITS_OF((Sample)outside) * (UINT_MAX / (Bits)-1) : *word;
                    }
                }
                any_near |= is_near[i] = !is_far & ((uint)lefts[i] >= inner.x | (uint)tops[i] >= inner.y);
            }
            IN_LANES(1)
            for (int i = 0; i < (any_near ? count : 0); ++i) {
                if (is_near[i]) copy_with_border(PASS(src), from, lefts[i], tops[i], outside, runs, i);
            }
        }
#if TAPS > 2
        float sums[CHANNELS][TILE_WIDTH] = {0};
        mix_rows(runs, table, rights, downs, count, sums);
#define MIXED(c, i) sums[c][i]
#else
#define MIXED(c, i) mixed(runs, c, i, rights[i], downs[i])
#endif
        for (int i = 0; i < count; ++i) {
            Sample pixel[CHANNELS];
            UNROLL
            for (int c = 0; c < CHANNELS; ++c)
                pixel[c] = IS_FLOAT ? MIXED(c, i) : round_within(MIXED(c, i), 0.0f, (float)(Bits)-1);
            STORE(dst, x0 + i, y, pixel);
        }
    }
}
