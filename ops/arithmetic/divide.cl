// f32 serves unless a type has more digits than it.
#if T_BITS == 64 || U_BITS == 64 || V_BITS == 64 || (T_BITS == 32 && !T_IS_FLOAT) || \
    (V_BITS == 32 && !V_IS_FLOAT)
typedef Fine Work;
#else
typedef float Work;
#endif

/// Divides by another image or a number as `src * scale / other`, rounded and saturated. In an integer type,
/// dividing by 0 gives 0.
/// @opencv divide
/// @bound doubles=no within=1 relative=2e-7
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types V = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @input other numbers=Fine  An image like src, one number, one for each channel, or a statistic.
/// @param scale default=1  Multiplies src first.
/// @param type default=auto binds=V  The result's type; the input's unless you say.
OP V divide(T src, U other, Fine scale) {
    return !V_IS_FLOAT && other == 0 ? 0 : narrow(real_of(src) * (Work)scale / real_of(other));
}
