/// 1 if a sample is NaN, or so large that the squares of 4,096 differences might not add up in an f32.
/// @internal
/// @reduce return by=max
OP uchar too_large(float sample) {
    return !(fabs(sample) < 1e17f);
}
