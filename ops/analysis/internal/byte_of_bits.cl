/// At each pixel, the byte that holds its bit: the strong edges, and the weak ones that were reached.
/// @internal
/// @size size
/// @repeats 8
/// @table bits type=uint
/// @table reached type=int
/// @param size
OP uchar byte_of_bits(Table bits, Table reached, Size size, Position p) {
    const int column = p.x >> 2;
    return (at(bits, 2 * column + 1, p.y) | at(reached, p.y * (bits.width / 2) + column)) >> 8 * (p.x & 3);
}
