/// The pixel at origin + across * x + down * y.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @size size
/// @sampler src border=replicate
/// @param size
/// @param origin
/// @param across fixed=yes
/// @param down fixed=yes
OP T rearrange(Sampler src, Size size, Size origin, Size across, Size down, Position p) {
    // Only a rectangle that is not turned may reach outside.
    if (across.height != 0) src.inside = true;
    return at(src, origin.width + across.width * p.x + down.width * p.y,
              origin.height + across.height * p.x + down.height * p.y);
}
