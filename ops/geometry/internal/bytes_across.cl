/// The first half of resample_bytes.
/// @internal
/// @types T = u8
/// @size size
/// @sampler src radius=0 border=replicate
/// @table columns type=int inside=yes
/// @table weights type=short inside=yes
/// @param size
OP short bytes_across(Sampler src, Table columns, Table weights, Size size, Position p) {
    const int left = at(columns, p.x);
    src.in_pairs = 1;
    src.pair = left;
    return (at(weights, 2 * p.x) * at(src, left, p.y) + at(weights, 2 * p.x + 1) * at(src, left + 1, p.y)) >>
           4;
}
