/// A power, by squaring.
/// @internal
/// @types T = u8 i8 u16 i16 f16 f32 f64
/// @param power
/// @param bits fixed=yes  Those of the power.
OP T whole_power(T src, int power, int bits) {
    Real product = 1, square = src;
    UNROLL
    for (int bit = 0; bit < bits; ++bit, square *= square) product *= power >> bit & 1 ? square : 1;
    return narrow(product);
}
