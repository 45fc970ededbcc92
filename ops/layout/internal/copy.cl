/// The same samples. It stands between a caller's memory and the steps that cannot use that directly.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
OP T copy(T src) {
    return src;
}
