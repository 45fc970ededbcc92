/// A sampler of whole pixels, with a size that follows the image's.
/// @size src/2
/// @sampler src radius=2 border=wrap type=uchar
OP uchar3 shrink(Sampler3 src, Position p) {
    return at(src, 2 * p.x - p.width, 2 * p.y + 1);
}
