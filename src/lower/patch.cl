// Tells the compiler that a widened sample needs no mask.
INLINE int at_most(int sample, uint highest) {
#if defined(__clang__) && defined(__OPTIMIZE__)
    __builtin_assume((uint)sample <= highest);
#endif
    return sample;
}

// Four of the eight bytes of `a` and `b`, by the digits of `which`.
INLINE uint pick_bytes(uint a, uint b, uint which) {
    uint picked = 0;
#ifdef __NV_CL_C_VERSION
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(a), "r"(b), "r"(which));
#else
    UNROLL
    for (int i = 0; i < 4; ++i)
        picked |= ((which >> 4 * i & 4 ? b : a) >> 8 * (which >> 4 * i & 3) & 255) << 8 * i;
#endif
    return picked;
}

// Starts to bring memory into the cache. NVIDIA's `prefetch` does nothing.
INLINE void look_ahead(const global uchar* bytes) {
#ifdef __NV_CL_C_VERSION
    asm volatile("prefetch.global.L2 [%0];" : : "l"(bytes));
#else
    prefetch(bytes, 1);
#endif
}

// The corner of a work-item's tile. The columns of tiles that have a border to mend come first, one after the
// other: they take longer, and would hold up the work-items that run in step with them. The last band has a
// border too, so the rest go from the bottom up.
INLINE int2 place_patch(uint item, uint items, uint width, uint reach, int rows) {
    const uint tiles = (width - 1) / TILE + 1, bands = items / tiles;
    const uint left = min((reach + TILE - 1) / TILE, tiles);
    const uint inner = reach == 0 ? tiles : max((max(width, reach) - reach) / TILE, left) - left;
    const uint at_edges = (tiles - inner) * bands;
    if (item >= at_edges)
        return (int2)((left + (item - at_edges) % inner) * TILE,
                      (bands - 1 - (item - at_edges) / inner) * rows);
    const uint column = item / bands;
    return (int2)((column < left ? column : column + inner) * TILE, item % bands * rows);
}

// A patch lives in registers, which cannot be indexed at run time, so these compare against every index.
// `window` points at `rows` rows of `columns` pixels, which are `samples` samples.

// Gives the columns within `radius` outside the image what the border says. Column 0 is at `left`.
#define MEND_COLUMNS(S, window, rows, columns, channels, left, radius, border, outside)    \
    _Pragma("unroll 1") for (int k = -radius; k < radius; ++k) {                           \
        const int x = k < 0 ? k : width + k, to = x - (left);                              \
        if (to < 0 || to >= columns) continue;                                             \
        const int inside = border(x, width), from = inside < 0 ? -1 : inside - (left);     \
        UNROLL                                                                             \
        for (int r = 0; r < rows; ++r) {                                                   \
            UNROLL                                                                         \
            for (int c = 0; c < channels; ++c) {                                           \
                MOVE_SAMPLE(S, window[(r * columns + i) * channels + c], columns, outside) \
            }                                                                              \
        }                                                                                  \
    }

// The same for the rows of a window whose first row is at `first`.
#define MEND_ROWS(S, window, rows, samples, first, border, outside)                        \
    _Pragma("unroll 1") for (int to = 0; to < rows; ++to) {                                \
        const int row = (first) + to;                                                      \
        if (row >= 0 && row < height) continue;                                            \
        const int inside = border(row, height), from = inside < 0 ? -1 : inside - (first); \
        UNROLL                                                                             \
        for (int s = 0; s < samples; ++s) {                                                \
            MOVE_SAMPLE(S, window[i * samples + s], rows, outside)                         \
        }                                                                                  \
    }

#define MOVE_SAMPLE(S, sample_i, count, outside) \
    S moved = outside;                           \
    UNROLL                                       \
    for (int i = 0; i < count; ++i) {            \
        const S held = sample_i;                 \
        moved = i == from ? held : moved;        \
    }                                            \
    UNROLL                                       \
    for (int i = 0; i < count; ++i) {            \
        const S held = sample_i;                 \
        sample_i = i == to ? moved : held;       \
    }
