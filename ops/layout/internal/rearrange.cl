/// The pixel at origin + step * (x, y), where each step is 1 or -1.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @size size
/// @sampler src border=replicate moves=yes
/// @param size
/// @param origin
/// @param step fixed=yes
OP T rearrange(Sampler src, Size size, Size origin, Size step, Position p) {
    return at(src, origin.width + step.width * p.x, origin.height + step.height * p.y);
}
