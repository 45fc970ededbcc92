/// Half of a real image's spectrum, packed into one channel of the image's size as OpenCV does.
/// @internal
/// @types T = f32 f64
/// @size size
/// @sampler src border=replicate
/// @param size
/// @param by_rows fixed=yes
OP T pack_spectrum(Sampler2 src, Size size, bool by_rows, Position p) {
    src.inside = true;
    // The first column, and the last of an even width, hold a real column's spectrum, packed in the same way.
    const bool goes_down = !by_rows && (p.x == 0 || (p.x == p.width - 1 && p.x % 2 == 1));
    const T2 z = at(src, (p.x + 1) / 2, goes_down ? (p.y + 1) / 2 : p.y);
    const int index = goes_down ? p.y : p.x;
    return index > 0 && index % 2 == 0 ? z.y : z.x;
}
