/// The square, in a type that the caller knows to hold it.
/// @internal
/// @types T = u16 u32 i32 f32 i64 f64
OP T square(T src) {
    return (T)(src * src);
}
