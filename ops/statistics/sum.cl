/// The sum of each channel: i64 for integers, f64 for floats.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @reduce return by=sum
OP T sum(T src) {
    return src;
}
