/// Raises e to the power of each sample.
/// @opencv exp
/// @types T = f16 f32 f64
OP T exp(T src) {
#if T_BITS == 64
    return exp(src);
#else
    return lanewise_exp(src);
#endif
}
