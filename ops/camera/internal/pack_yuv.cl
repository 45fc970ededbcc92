/// Lays luma and two planes of chroma out in one array: all interleaved, or with only chroma interleaved.
/// @internal
/// @types T = u8
/// @size size
/// @sampler luma border=replicate
/// @sampler first
/// @sampler second
/// @param size
/// @param height
/// @param planes fixed=yes
/// @param luma_second fixed=yes
/// @param channels fixed=yes
/// @gives channels
OP T2 pack_yuv(Sampler luma, Sampler first, Sampler second, Size size, int height, int planes,
               bool luma_second, int channels, Position p) {
    if (planes > 1 && p.y < height) return at(luma, p.x, p.y);
    const int x = p.x >> 1, y = planes == 1 ? p.y : p.y - height;
    const T colour = p.x & 1 ? at(second, x, y) : at(first, x, y);
    if (planes > 1) return colour;
    return luma_second ? (T2)(colour, at(luma, p.x, p.y)) : (T2)(at(luma, p.x, p.y), colour);
}
