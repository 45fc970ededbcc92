/// Undoes pack_spectrum.
/// @internal
/// @types T = f32 f64
/// @size size
/// @sampler src border=constant
/// @param size
/// @param by_rows fixed=yes
OP T2 unpack_spectrum(Sampler src, Size size, bool by_rows, Position p) {
    const int x = max(2 * p.x - 1, 0);
    const bool is_edge = p.x == 0 || 2 * p.x == src.width;
    if (by_rows || !is_edge) return (T2)(at(src, x, p.y), is_edge ? 0 : at(src, x + 1, p.y));
    // The lower half of such a column mirrors the upper one. Below the last row lies the border's 0.
    const int k = min(p.y, p.height - p.y);
    const T imaginary = k == 0 ? 0 : at(src, x, 2 * k);
    return (T2)(at(src, x, max(2 * k - 1, 0)), k == p.y ? imaginary : -imaginary);
}
