/// One number for every sample of an image.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
/// @param value
/// @param type binds=U
OP U uniform(T like, U value) {
#if !U_IS_FLOAT && U_BITS > T_BITS
    // That is far past every sample, and leaves room to add one.
    value = clamp(value, (U)(U_MIN / 2), (U)(U_MAX / 2));
#endif
    return value;
}
