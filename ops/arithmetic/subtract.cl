/// Subtracts another image or a number, and saturates the difference to the type.
/// @opencv subtract
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @types V = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input other numbers=Wide  An image like src, one number, one for each channel, or a statistic.
/// @param type default=auto binds=V  The result's type; the input's unless you say.
OP V subtract(T src, U other) {
#if T_BITS == 64 && !T_IS_FLOAT && !U_IS_FLOAT
    return narrow(sub_sat(src, other));
#elif V_BITS == 64 && V_IS_FLOAT
    return (V)src - other;
#else
    return narrow((Wide)src - other);
#endif
}
