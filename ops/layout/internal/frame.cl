/// src inside a rectangle, and value outside it.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input value numbers=T
/// @param origin
/// @param size
OP T frame(T src, T value, Size origin, Size size, Position p) {
    return (uint)(p.x - origin.width) < size.width && (uint)(p.y - origin.height) < size.height ? src : value;
}
