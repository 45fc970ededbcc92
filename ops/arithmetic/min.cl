/// The lesser of two samples.
/// @opencv min
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input other numbers=T  An image like src, one number, one for each channel, or a statistic.
OP T min(T src, T other) {
    return other < src ? other : src;
}
