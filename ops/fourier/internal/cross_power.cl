/// The first spectrum times the conjugate of the second, with each frequency scaled to a length of 1.
/// @internal
/// @types T = f32 f64
OP T2 cross_power(T2 src, T2 other) {
    const T length = sqrt(src.x * src.x + src.y * src.y) * sqrt(other.x * other.x + other.y * other.y);
    // A frequency that is only rounding error fades out.
    const T scale = 1 / (length + (T_BITS == 64 ? 0x1p-52f : FLT_EPSILON) / length);
    return (T2)((src.x * other.x + src.y * other.y) * scale, (src.y * other.x - src.x * other.y) * scale);
}
