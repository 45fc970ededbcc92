/// The image, with a piece whose corner is at `origin` in place of its own pixels there.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @sampler piece border=replicate
/// @param origin
OP T insert(T src, Sampler piece, Size origin, Position p) {
    const int x = p.x - origin.width, y = p.y - origin.height;
    return (uint)x < piece.width && (uint)y < piece.height ? at(piece, x, y) : src;
}
