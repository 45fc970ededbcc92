INLINE float tone(int level, bool takes_roots) {
    return takes_roots ? sqrt((float)level) : level;
}

/// The slope along x, and along y, of the channel that changes most.
/// @internal
/// @types T = u8
/// @window src radius=1
/// @param takes_roots fixed=yes
OP float steepest_slope(Window src, bool takes_roots, float* down) {
    *down = tone(at(src, 0, 1), takes_roots) - tone(at(src, 0, -1), takes_roots);
    return tone(at(src, 1, 0), takes_roots) - tone(at(src, -1, 0), takes_roots);
}

#define CONSIDER(c)                                                                                \
    {                                                                                              \
        const float dx = tone(at(src, 1, 0).c, takes_roots) - tone(at(src, -1, 0).c, takes_roots); \
        const float dy = tone(at(src, 0, 1).c, takes_roots) - tone(at(src, 0, -1).c, takes_roots); \
        const bool is_steeper = dx * dx + dy * dy > across * across + along * along;               \
        across = is_steeper ? dx : across;                                                         \
        along = is_steeper ? dy : along;                                                           \
    }

OP float steepest_slope(Window3 src, bool takes_roots, float* down) {
    float across = 0, along = 0;
    CONSIDER(x) CONSIDER(y) CONSIDER(z)* down = along;
    return across;
}
