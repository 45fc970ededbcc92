/// The product of two complex images. `sign` is -1 to conjugate the second.
/// @internal
/// @types T = f32 f64
/// @param sign
OP T2 complex_product(T2 src, T2 other, T sign) {
    return (T2)(src.x * other.x - src.y * (sign * other.y), src.x * (sign * other.y) + src.y * other.x);
}
