/// Counts the samples of each channel that are not 0, as i64.
/// @opencv countNonZero
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @reduce return by=sum
OP uchar count_non_zero(T src) {
    return src != 0;
}
