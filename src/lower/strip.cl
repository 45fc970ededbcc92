// Gives the samples within `radius` of each end of a line what the border says. `line` points at column x0,
// and holds `reach` pixels more than the tile on each side.
#define MEND_LINE(line, channels, reach, radius, border, outside)                                          \
    for (int k = -radius; k < radius; ++k) {                                                               \
        const int x = k < 0 ? k : width + k, inside = border(x, width);                                    \
        if (x < x0 - reach || x >= x0 + TILE + reach) continue;                                            \
        if (inside >= 0 && (inside < x0 - reach || inside >= x0 + TILE + reach)) continue;                 \
        for (int c = 0; c < channels; ++c)                                                                 \
            (line)[(x - x0) * channels + c] = inside < 0 ? outside : (line)[(inside - x0) * channels + c]; \
    }
