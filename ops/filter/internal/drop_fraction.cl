/// A fixed-point number that is known to fit the result, rounded half up.
/// @internal
/// @types T = u16 u32 i32
/// @types U = u8 u16
/// @param type binds=U
/// @param bits fixed=yes
OP U drop_fraction(T src, int bits) {
#if !GAINS_FROM_NARROW_TYPES
    if (U_BITS == 8 && bits <= 24) return byte_from(src + (1u << bits >> 1), bits);
#endif
    return (T)(src + (1u << bits >> 1)) >> bits;
}
