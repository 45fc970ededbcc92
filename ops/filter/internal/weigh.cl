// A GPU would cut each term to 16 bits.
#if A_BITS == 16 && !GAINS_FROM_NARROW_TYPES
typedef int Sum;
#else
typedef A Sum;
#endif

/// The weighted sum of a window, in a type that the caller knows to hold it.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @types A = u16 i16 u32 i32 f32 i64 f64
/// @window src before=anchor after=ksize-anchor-1 is=sum weights=weights
/// @table weights type=A fixed=yes
/// @param ksize
/// @param anchor
/// @param type binds=A
OP A weigh(Window src, Table weights, Size ksize, Size anchor) {
    Sum sum = 0;
    UNROLL
    for (int y = 0; y < ksize.height; ++y) {
        UNROLL
        for (int x = 0; x < ksize.width; ++x) {
            const A weight = at(weights, y * ksize.width + x);
            const T sample = at(src, x - anchor.width, y - anchor.height);
            const Sum term = weight * (A_IS_FLOAT ? (Sum)real_of(sample) : (Sum)sample);
            // An infinity under a weight of zero must not spoil the sum.
            if (!T_IS_FLOAT || weight != 0) sum += term;
        }
    }
    return sum;
}
