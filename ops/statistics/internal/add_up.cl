/// The sum of each channel.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @reduce return by=sum
OP T add_up(T src) {
    return src;
}
