/// The vector (x, y) of a magnitude and an angle.
/// @opencv polarToCart
/// @types T = f16 f32 f64
/// @input angle  An image like magnitude.
/// @param angle_in_degrees default=false  Degrees in place of radians.
OP void polar_to_cart(T magnitude, T angle, bool angle_in_degrees, T* x, T* y) {
    if (angle_in_degrees) angle *= M_PI_F / 180;
    T cosine;
#if T_BITS == 64
    cosine = cos(angle);
    *y = magnitude * sin(angle);
#else
    *y = magnitude * lanewise_sincos(angle, &cosine);
#endif
    *x = magnitude * cosine;
}
