/// The sum of each sample and all above it.
/// @internal
/// @types T = u32 f32 i64 f64
/// @scan return by=sum along=y
OP T sums_down(T src) {
    return src;
}
