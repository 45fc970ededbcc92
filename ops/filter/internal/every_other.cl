/// The even rows and columns.
/// @internal
/// @types T = u8
/// @size ceil(src/2)
/// @sampler src radius=1 border=replicate
OP T every_other(Sampler src, Position p) {
    src.inside = ALONG_A_ROW;
    return at(src, 2 * p.x, 2 * p.y);
}
