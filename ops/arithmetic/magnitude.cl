/// The length of the vector (x, y).
/// @opencv magnitude
/// @types T = f16 f32 f64
/// @input y  An image like x.
OP T magnitude(T x, T y) {
    return sqrt(x * x + y * y);
}
