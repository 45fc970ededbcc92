/// At each corner of a pixel, the sum of the samples to its left in the row above.
/// @internal
/// @types T = u32 f32 i64 f64
/// @size size
/// @sampler src radius=1 border=constant
/// @scan return by=sum along=x
/// @param size  One wider and one taller than src.
OP T sums_across(Sampler src, Size size, Position p) {
    return at(src, p.x - 1, p.y - 1);
}
