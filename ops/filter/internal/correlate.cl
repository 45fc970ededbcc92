/// The weighted sum of a window in floats, with weights that are not compiled in. Each product is rounded
/// only together with the sum.
/// @internal
/// @types T = u8 i8 u16 i16 f32 f64
/// @types A = f32 f64
/// @window src before=anchor after=ksize-anchor-1 is=sum weights=weights
/// @table weights type=A inside=yes
/// @param ksize
/// @param anchor
/// @param type binds=A
OP A correlate(Window src, Table weights, Size ksize, Size anchor) {
    A sum = 0;
    UNROLL
    for (int y = 0; y < ksize.height; ++y) {
        UNROLL
        for (int x = 0; x < ksize.width; ++x) {
            const A weight = at(weights, y * ksize.width + x);
            const A more = add_product(sum, weight, (A)real_of(at(src, x - anchor.width, y - anchor.height)));
            // An infinity under a weight of zero must not spoil the sum.
            if (!T_IS_FLOAT || weight != 0) sum = more;
        }
    }
    return sum;
}
