/// Adds two images, and saturates.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input other  An image of the same size, channels and type.
OP T add(T src, T other) {
#if T_IS_FLOAT
    return src + other;
#else
    return sizeof(T) <= 2 ? narrow((int)src + (int)other) : add_sat(src, other);
#endif
}
