/// Any power.
/// @internal
/// @types T = f16 f32 f64
/// @param power
OP T real_power(T src, Real power) {
    return pow(src, power);
}
