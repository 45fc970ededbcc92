/// Raises e to the power of each sample.
/// @opencv exp
/// @types T = f16 f32 f64
OP T exp(T src) {
    return exp(src);
}
