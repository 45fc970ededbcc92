// The other part of a complex number, which follows its real part and comes before its imaginary one.
INLINE T partner(bool goes_down, bool is_real_part, T left, T right, T above, T below) {
    const T before = goes_down ? above : left, after = goes_down ? below : right;
    return is_real_part ? after : before;
}

/// The product of two packed spectra. `sign` is -1 to conjugate the second.
/// @internal
/// @types T = f32 f64
/// @window src radius=1 border=replicate
/// @window other radius=1
/// @param sign
/// @param by_rows fixed=yes
OP T packed_product(Window src, Window other, T sign, bool by_rows, Position p) {
    // The first column, and the last of an even width, hold their pairs one below the other.
    const bool goes_down = !by_rows & (p.x == 0 | p.x == (p.width - 1 | 1));
    const int index = goes_down ? p.y : p.x, last = goes_down ? p.height - 1 : p.width - 1;
    const bool is_real_part = index & 1, is_alone = index == 0 | index == (last | 1);
    const T a = at(src, 0, 0), b = at(other, 0, 0);
    const T a_partner =
        partner(goes_down, is_real_part, at(src, -1, 0), at(src, 1, 0), at(src, 0, -1), at(src, 0, 1));
    const T b_partner = partner(goes_down, is_real_part, at(other, -1, 0), at(other, 1, 0), at(other, 0, -1),
                                at(other, 0, 1));
    const T real = a * b - a_partner * (sign * b_partner), imaginary = a_partner * (sign * b) + a * b_partner;
    return is_alone ? a * b : is_real_part ? real : imaginary;
}
