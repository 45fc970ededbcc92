/// The least and the greatest sample of each channel. NaN is ignored.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @reduce minimum by=min
/// @reduce maximum by=max
OP void min_max(T src, T* minimum, T* maximum) {
    *minimum = *maximum = src;
}
