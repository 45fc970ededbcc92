/// Chooses src where the mask is not 0, and other elsewhere. It does the work of the mask in OpenCV's
/// arithmetic.
/// @opencv copyTo
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @types M = u8 bool
/// @input mask channels=1  One channel of u8 or bool.
/// @input other numbers=T default=0  An image like src, one number, one for each channel, or a statistic.
OP T select(T src, M mask, T other) {
    return mask != 0 ? src : other;
}
