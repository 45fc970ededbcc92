// The weight of the pixel `i` away from the one that an even or an odd place lies on.
#define WEIGHT(place, i) (place & 1 ? (i < 0 ? 0 : 4) : (i == 0 ? 6 : 1))

// An infinity under a weight of zero must not spoil the sum.
INLINE Wide weighed(int place, int i, Wide v) {
    return T_IS_FLOAT && WEIGHT(place, i) == 0 ? 0 : WEIGHT(place, i) * v;
}

// The first edge is mirrored, and the last repeated.
#define INSIDE(place, i) (int)abs((place >> 1) + i)

/// The arithmetic of pyr_up.
/// @internal
/// @types T = u8 u16 i16 f16 f32 f64
/// @size size
/// @sampler src radius=2 border=replicate
/// @param size
OP T double_up(Sampler src, Size size, Position p) {
    Wide sum = 0;
    UNROLL
    for (int y = -1; y <= 1; ++y) {
        Wide row = 0;
        UNROLL
        for (int x = -1; x <= 1; ++x) row += weighed(p.x, x, at(src, INSIDE(p.x, x), INSIDE(p.y, y)));
        sum += weighed(p.y, y, row);
    }
#if T_IS_FLOAT
    return sum / 64;
#else
    return (sum + 32) >> 6;
#endif
}
