/// Rings around the top left corner. It reads no image, so its header gives the size.
/// @size size
/// @param size
OP uchar rings(Size size, Position p) {
    return (p.x * p.x + p.y * p.y) / 64 % 2 * 255;
}
