/// Converts to u8 as `|src * alpha + beta|`, rounded and saturated.
/// @opencv convertScaleAbs
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @param alpha default=1  Multiplies each sample.
/// @param beta default=0  Added after scaling.
OP uchar convert_scale_abs(T src, float alpha, float beta) {
    return narrow(fabs(fma((float)src, alpha, beta)));
}
