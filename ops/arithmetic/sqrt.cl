/// The square root. It is NaN below 0.
/// @opencv sqrt
/// @types T = f16 f32 f64
OP T sqrt(T src) {
    return sqrt(src);
}
