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
