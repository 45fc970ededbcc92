/// A power, by squaring.
/// @internal
/// @types T = u8 i8 u16 i16 f16 f32 f64
/// @param power
OP T whole_power(T src, int power) {
    Real product = 1;
    for (Real square = src; power > 0; power /= 2, square *= square) {
        if (power % 2 != 0) product *= square;
    }
    return narrow(product);
}
