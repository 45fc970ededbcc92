/// The least sample of one image and the greatest of another.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @reduce minimum by=min
/// @reduce maximum by=max
OP void extremes(T low, T high, T* minimum, T* maximum) {
    *minimum = low;
    *maximum = high;
}
