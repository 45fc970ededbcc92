/// The sample as a float, or 0 in place of a NaN or an infinity.
/// @internal
/// @types T = u8 f16 f32
OP float finite_part(T src) {
    return fabs((float)src) < INFINITY ? src : 0;
}
