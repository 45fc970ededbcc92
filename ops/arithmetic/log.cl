/// The natural logarithm. It is -inf for 0, and NaN below.
/// @opencv log
/// @types T = f16 f32 f64
OP T log(T src) {
#if T_BITS == 64
    return log(src);
#else
    return lanewise_log(src);
#endif
}
