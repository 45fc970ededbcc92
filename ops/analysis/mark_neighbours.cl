/// 0 for no edge and 255 for a strong one. A weak one is 16, with 128 if it touches a strong one, and a bit
/// for each weak one to the west, north-west, north and north-east.
/// @internal
/// @window src radius=1 border=constant type=uchar
OP uchar mark_neighbours(Window src) {
    int around = 0, earlier = 16;
    UNROLL
    for (int i = 0; i < 9; ++i) around |= at(src, i % 3 - 1, i / 3 - 1);
    UNROLL
    for (int bit = 0; bit < 4; ++bit) earlier |= (at(src, max(bit - 2, -1), bit == 0 ? 0 : -1) & 1) << bit;
    return at(src, 0, 0) == 0 ? 0 : (around & 2 ? 128 : 0) | (at(src, 0, 0) == 2 ? 255 : earlier);
}
