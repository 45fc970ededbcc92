/// 255 where a byte has the bit of the pixel's column.
/// @internal
OP uchar own_bit(uchar src, Position p) {
    return src >> (p.x & 7) & 1 ? 255 : 0;
}
