/// Compares each sample with a level.
/// @opencv threshold
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input thresh numbers=Wide round=down  A sample passes if it is greater. An image like src, one number, one for each channel, or a statistic.
/// @param maxval default=WHITE  What the binary modes give; white unless you say.
/// @param mode default=binary values=binary,binary_inv,trunc,tozero,tozero_inv  What samples that pass, and the rest, become.
OP T threshold(T src, U thresh, T maxval, ThresholdMode mode) {
#if GAINS_FROM_NARROW_TYPES && !T_IS_FLOAT && T_BITS < U_BITS && U_BITS == 32 && !U_IS_FLOAT
    // A vector compares more samples at once in their own width.
    const bool is_under_all = thresh <= 0 && (int)thresh < T_MIN;
    const bool is_over = src > narrow(thresh);
    const bool passes = is_under_all || is_over;
#else
    const bool passes = src > thresh;
#endif
    switch (mode) {
        case MODE_BINARY: return passes ? maxval : 0;
        case MODE_BINARY_INV: return passes ? 0 : maxval;
        case MODE_TRUNC: return passes ? narrow(thresh) : src;
        case MODE_TOZERO: return passes ? src : 0;
        default: return passes ? 0 : src;
    }
}
