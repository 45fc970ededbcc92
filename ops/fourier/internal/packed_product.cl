/// The product of two packed spectra. `sign` is -1 to conjugate the second.
/// @internal
/// @types T = f32 f64
/// @window src radius=1 border=replicate
/// @window other radius=1
/// @param sign
/// @param by_rows fixed=yes
OP T packed_product(Window src, Window other, T sign, bool by_rows, Position p) {
    // The first column, and the last of an even width, hold their pairs one below the other.
    const bool goes_down = !by_rows && (p.x == 0 || (p.x == p.width - 1 && p.x % 2 != 0));
    const int index = goes_down ? p.y : p.x, length = goes_down ? p.height : p.width;
    const bool is_real_part = index % 2 != 0, is_alone = index == 0 || (is_real_part && index == length - 1);
#define PARTNER(w) \
    (goes_down ? (is_real_part ? at(w, 0, 1) : at(w, 0, -1)) : (is_real_part ? at(w, 1, 0) : at(w, -1, 0)))
    const T a = at(src, 0, 0), b = at(other, 0, 0), a_partner = PARTNER(src), b_partner = PARTNER(other);
    if (is_alone) return a * b;
    return is_real_part ? a * b - a_partner * (sign * b_partner) : a_partner * (sign * b) + a * b_partner;
}
