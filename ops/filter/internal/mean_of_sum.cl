/// Divides an integer sum by a count, and rounds to even.
/// @internal
/// @types T = u16 i16 u32 i32 i64
/// @types U = u8 i8 u16 i16 u32 i32
/// @param type binds=U
/// @param count
/// @param share  One over the count.
OP U mean_of_sum(T src, int count, float share) {
#if U_BITS <= 16
    // An integer division is slow, and this is at most one under the quotient.
    const int quotient = (int)(src * share + 32767.75f) - 32768;
    const int twice_the_rest = 2 * (int)((uint)src - (uint)quotient * count);
#else
    const T quotient = src / count - (src % count < 0);
    const int twice_the_rest = 2 * (int)(src - quotient * count);
#endif
    return quotient + (twice_the_rest + (int)(quotient & 1) > count);
}
