/// Divides an integer sum by a count, and rounds to even.
/// @internal
/// @types T = u16 i16 u32 i32 i64
/// @types U = u8 i8 u16 i16 u32 i32
/// @param type binds=U
/// @param count
OP U mean_of_sum(T src, int count) {
    const T quotient = src / count - (src % count < 0);
    const int twice_the_rest = 2 * (int)(src - quotient * count);
    return quotient + (twice_the_rest + (int)(quotient & 1) > count);
}
