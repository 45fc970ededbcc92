// The linear interpolation of `sample_at`, on a CPU. A work-item takes each row of its tile through three
// loops: it works out the places in vectors, copies the pixels there one by one, and mixes them in vectors.
// Gather instructions are slower than those copies.
#define PIXEL_BYTES (int)(CHANNELS * sizeof(Sample))
// A pair is two neighbours in a row.
#define PAIR_WORDS ((2 * PIXEL_BYTES + 3) / 4)
#define ROWS_AHEAD 4
#define PREFETCH_STEP 8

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
// For the upper row and the lower one.
typedef uint Pairs[2][PAIR_WORDS][TILE_WIDTH];

INLINE void copy_with_border(IN(Sample, src), int2 size, int left, int top, Sample outside, Pairs pairs,
                             int i) {
    UNROLL
    for (int row = 0; row < 2; ++row) {
        uint words[PAIR_WORDS] = {0};
        UNROLL
        for (int k = 0; k < 2 * CHANNELS; ++k) {
            const int x = BORDER(left + k / CHANNELS, size.x), y = BORDER(top + row, size.y);
            const Sample sample = (x | y) < 0 ? outside : AT(src, x * CHANNELS + k % CHANNELS, y);
            words[k * sizeof(Sample) / 4] |= (uint)BITS_OF(sample) << k * sizeof(Sample) % 4 * 8;
        }
        UNROLL
        for (int k = 0; k < PAIR_WORDS; ++k) pairs[row][k][i] = words[k];
    }
}

INLINE float sample_of(Pairs pairs, int row, int k, int i) {
    return SAMPLE_OF((Bits)(pairs[row][k * sizeof(Sample) / 4][i] >> k * sizeof(Sample) % 4 * 8));
}

INLINE Sample mixed(Pairs pairs, int c, int i, float right, float down) {
    const float a = sample_of(pairs, 0, c, i), b = sample_of(pairs, 0, CHANNELS + c, i);
    const float below_a = sample_of(pairs, 1, c, i), below_b = sample_of(pairs, 1, CHANNELS + c, i);
#if IS_FLOAT
    const float left = 1 - right, own = 1 - (1 - right);
    return 0 + (1 - down) * (0 + left * a + own * b) +
           (1 - (1 - down)) * (0 + left * below_a + own * below_b);
#else
    const float upper = a + right * (b - a);
    return round_within(upper + down * (below_a + right * (below_b - below_a) - upper), 0.0f,
                        (float)(Bits)-1);
#endif
}

KERNEL void warp_lines(IN(Sample, src), int2 from, FUSED(map_x), FUSED(map_y), float outside, int2 size,
                       int rows, FUSED(dst)) {
    const int x0 = get_global_id(0) * TILE_WIDTH, y0 = get_global_id(1) * rows;
    const int count = min(TILE_WIDTH, size.x - x0), pitch = src_extent.pitch;
    global const uchar* bytes = (global const uchar*)src;
    // The last pair's words must end inside its row.
    const uint2 inner =
        as_uint2(max((int2)(from.x - (4 * PAIR_WORDS - 1) / PIXEL_BYTES, from.y - 1), (int2)0));
    int lefts[TILE_WIDTH], tops[TILE_WIDTH];
    // The byte of each pair, and a guess at that of a later row's. A CPU does not foresee slanted reads.
    int offsets[TILE_WIDTH] = {0}, soon[TILE_WIDTH];
    // A pixel far outside a constant border needs no reads. Any other outer one is near.
    int is_near[TILE_WIDTH];
    float rights[TILE_WIDTH], downs[TILE_WIDTH];
    Pairs pairs;
    for (int y = y0; y < min(y0 + rows, size.y); ++y) {
        int any_outer = 0;
        for (int i = 0; i < count; ++i) {
            float u, v;
            LOAD(map_x, x0 + i, y, &u);
            LOAD(map_y, x0 + i, y, &v);
            u = finite_coordinate(u), v = finite_coordinate(v);
            const int left = lefts[i] = floor_of(u), top = tops[i] = floor_of(v);
            rights[i] = u - left, downs[i] = v - top;
            const int is_outer = (uint)left >= inner.x | (uint)top >= inner.y;
            const int offset = is_outer ? 0 : top * pitch + left * PIXEL_BYTES;
            soon[i] = offset + pitch + ROWS_AHEAD * (uint)(offset - offsets[i]);
            offsets[i] = offset;
            any_outer |= is_outer;
        }
        for (int i = 0; i < count; i += PREFETCH_STEP) prefetch_line(bytes + soon[i]);
        if (inner.x > 0 && inner.y > 0) {
            IN_LANES(1) _Pragma("unroll 4") for (int i = 0; i < count; ++i) {
                const int offset = offsets[i];
                UNROLL
                for (int k = 0; k < 2 * PAIR_WORDS; ++k)
                    pairs[k / PAIR_WORDS][k % PAIR_WORDS][i] =
                        ((global const Word*)(bytes + k / PAIR_WORDS * pitch + offset))[k % PAIR_WORDS];
            }
        }
        if (any_outer) {
            int any_near = 0;
            for (int i = 0; i < count; ++i) {
                const int is_far =
                    IS_CONSTANT & ((uint)(lefts[i] + 1) > from.x | (uint)(tops[i] + 1) > from.y);
                UNROLL
                for (int k = 0; k < 2 * PAIR_WORDS; ++k) {
                    uint* word = &pairs[k / PAIR_WORDS][k % PAIR_WORDS][i];
                    *word = is_far ? BITS_OF((Sample)outside) * (UINT_MAX / (Bits)-1) : *word;
                }
                any_near |= is_near[i] = !is_far & ((uint)lefts[i] >= inner.x | (uint)tops[i] >= inner.y);
            }
            IN_LANES(1)
            for (int i = 0; i < (any_near ? count : 0); ++i) {
                if (is_near[i]) copy_with_border(PASS(src), from, lefts[i], tops[i], outside, pairs, i);
            }
        }
        for (int i = 0; i < count; ++i) {
            Sample pixel[CHANNELS];
            UNROLL
            for (int c = 0; c < CHANNELS; ++c) pixel[c] = mixed(pairs, c, i, rights[i], downs[i]);
            STORE(dst, x0 + i, y, pixel);
        }
    }
}
