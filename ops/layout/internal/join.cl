/// One image, and another whose corner is at `origin`.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @size origin + other
/// @sampler src border=replicate moves=yes
/// @sampler other moves=yes
/// @param origin
OP T join(Sampler src, Sampler other, Size origin, Position p) {
    if (p.x < origin.width || p.y < origin.height) return at(src, p.x, p.y);
    return at(other, p.x - origin.width, p.y - origin.height);
}
