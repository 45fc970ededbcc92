/// The pixel at origin + step * (y, x), where each step is 1 or -1. That lies inside the image.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @size size
/// @sampler src border=replicate
/// @param size
/// @param origin
/// @param step fixed=yes
OP T turn(Sampler src, Size size, Size origin, Size step, Position p) {
    src.inside = true;
    return at(src, origin.width + step.width * p.y, origin.height + step.height * p.x);
}
