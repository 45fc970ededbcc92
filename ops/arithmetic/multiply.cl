// f32 serves unless a type has more digits than it.
#if T_BITS == 64 || U_BITS == 64 || V_BITS == 64 || (T_BITS == 32 && !T_IS_FLOAT) || \
    (V_BITS == 32 && !V_IS_FLOAT)
typedef Fine Work;
#else
typedef float Work;
#endif

/// Multiplies by another image or a number as `src * other * scale`, rounded and saturated.
/// @opencv multiply
/// @bound doubles=no within=1 relative=2e-7
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types V = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @input other numbers=Fine  An image like src, one number, one for each channel, or a statistic.
/// @param scale default=1  Multiplies each product.
/// @param type default=auto binds=V  The result's type; the input's unless you say.
OP V multiply(T src, U other, Fine scale) {
    return narrow((Work)scale * real_of(src) * real_of(other));
}
