// The arithmetic of `sample_boxes` for integers, on a CPU. A work-item walks down a tile of one box. It loads
// a stretch of a row into a line, copies each column's two pixels one by one, and mixes them in vectors. The
// last two such rows are kept, since the next row of the result may lie between them too.

// A line starts with two pixels of padding, which the bars read.
#define BAR_PIXELS 2

typedef float Row[CHANNELS][MOST_COLUMNS];

typedef struct {
    float from_start, from_length, to_start, to_length, step;
} Stretch;

INLINE bool is_a_bar(Stretch axis, int position) {
    return position < axis.to_start | position - axis.to_start >= axis.to_length;
}

// Counted from the start of the box.
INLINE float place_of(Stretch axis, int position) {
    const float exact = (position - axis.to_start + 0.5f) * axis.step - 0.5f, last = axis.from_length - 1;
    return exact < 0 ? 0 : exact < last ? exact : last;
}

INLINE int first_tap(Stretch axis, int position) {
    return (int)axis.from_start + (int)place_of(axis, position);
}

INLINE float second_weight(Stretch axis, int position) {
    return place_of(axis, position) - (int)place_of(axis, position);
}

INLINE void weigh_line(const Sample* line, const int* offsets, const float* weights, int count, Row row) {
    TapWords words;
    copy_taps(line, offsets, count, words);
#define SAMPLE_AT(k) (float)(Sample)(words[WORD_OF(k)][i] >> BIT_OF(k))
    for (int i = 0; i < count; ++i) {
        UNROLL
        for (int c = 0; c < CHANNELS; ++c)
            row[c][i] = SAMPLE_AT(c) + weights[i] * (SAMPLE_AT(CHANNELS + c) - SAMPLE_AT(c));
    }
}

INLINE Result narrowed(float value) {
#if IS_HALF
    return half_bits(value);
#elif defined(LOWEST)
    return round_within(value, (float)LOWEST, (float)HIGHEST);
#else
    return value;
#endif
}

// `levels` has four gains, and then four offsets.
INLINE void store_row(const Row upper, const Row lower, float down, const float* levels, int count,
                      global Result* restrict target, int plane_step) {
#define RESULT_AT(c) narrowed((upper[c][i] + down * (lower[c][i] - upper[c][i])) * levels[c] + levels[4 + c])
#if IS_PLANAR
    for (int c = 0; c < CHANNELS; ++c) {
        for (int i = 0; i < count; ++i) target[(ptrdiff_t)c * plane_step + i] = RESULT_AT(c);
    }
#else
    for (int i = 0; i < count; ++i) {
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) target[(ptrdiff_t)i * CHANNELS + c] = RESULT_AT(c);
    }
#endif
}

KERNEL void box_lines(FUSED(src), int2 from, IN(float, places), IN(float, levels), int pad, int2 size,
                      int tile_height, OUT(Result, dst)) {
    const int x0 = get_global_id(0) * MOST_COLUMNS, y0 = get_global_id(1) * tile_height;
    const int count = min(MOST_COLUMNS, size.x - x0);
    global const Stretch* axes = (global const Stretch*)SPAN(places, 10 * get_global_id(2), 0, 10);
    const Stretch across = axes[0], down = axes[1];
    float own_levels[8];
    for (int i = 0; i < 8; ++i) own_levels[i] = AT(levels, i, 0);

    const int left = first_tap(across, x0) & ~1, right = first_tap(across, x0 + count - 1) + 2;
    int offsets[MOST_COLUMNS];
    float weights[MOST_COLUMNS];
    for (int i = 0; i < count; ++i) {
        offsets[i] =
            is_a_bar(across, x0 + i) ? 0 : (BAR_PIXELS + first_tap(across, x0 + i) - left) * CHANNELS;
        weights[i] = second_weight(across, x0 + i);
    }
    // What lies outside the picture stays padding. A pair's last word may reach past it.
    Sample line[(BAR_PIXELS + LONGEST_STRETCH) * CHANNELS + 4];
    for (int i = 0; i < (BAR_PIXELS + right - left) * CHANNELS + 4; ++i) line[i] = pad;
    const int first = max(left, 0), length = min(right, from.x) - first;
    Sample* const inside = line + (length > 0 ? (BAR_PIXELS + first - left) * CHANNELS : 0);

    // An even row, an odd one, and one of padding.
    Row rows[3] __attribute__((aligned(64)));
    int held[2] = {-1, -1};
    for (int c = 0; c < CHANNELS; ++c) {
        for (int i = 0; i < count; ++i) rows[2][c][i] = pad;
    }
    for (int y = y0; y < min(y0 + tile_height, size.y); ++y) {
        const float weight = second_weight(down, y);
        int slots[2];
        _Pragma("nounroll") for (int tap = 0; tap < 2; ++tap) {
            // A row without weight is not read.
            const int source = first_tap(down, y) + (weight > 0 ? tap : 0);
            const int slot = slots[tap] = is_a_bar(down, y) || (uint)source >= from.y ? 2 : source % 2;
            if (slot == 2 || held[slot] == source) continue;
            held[slot] = source;
            load_stretch(PASS_FUSED(src), first, source, length, inside);
            weigh_line(line, offsets, weights, count, rows[slot]);
        }
        const int samples = IS_PLANAR ? 1 : CHANNELS;
        store_row(rows[slots[0]], rows[slots[1]], weight, own_levels, count,
                  SPAN(dst, x0 * samples, y, count * samples), size.y * (dst_extent.pitch / sizeof(Result)));
    }
}
