/// The image from `origin` on, which lies inside it, wrapped around its edges.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @sampler src border=replicate moves=yes
/// @param origin
OP T roll(Sampler src, Size origin, Position p) {
    src.inside = true;
    const int x = p.x + origin.width, y = p.y + origin.height;
    return at(src, x < src.width ? x : x - src.width, y < src.height ? y : y - src.height);
}
