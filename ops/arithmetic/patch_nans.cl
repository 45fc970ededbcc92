/// Replaces each sample that is NaN by a number.
/// @opencv patchNaNs
/// @types T = f16 f32 f64
/// @param val default=0  What takes its place.
OP T patch_nans(T src, T val) {
    return src != src ? val : src;
}
