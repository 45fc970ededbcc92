/// Any power.
/// @internal
/// @types T = f16 f32 f64
/// @param power
OP T real_power(T src, Real power) {
#if T_BITS == 64
    return pow(src, power);
#else
    return lanewise_pow(src, power);
#endif
}
