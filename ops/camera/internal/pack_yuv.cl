/// Lays luma and two planes of chroma out in one array: all interleaved, with chroma interleaved, or apart.
/// @internal
/// @types T = u8
/// @size size
/// @sampler luma border=replicate
/// @sampler first
/// @sampler second
/// @param size
/// @param height
/// @param chroma  The size of its planes.
/// @param planes fixed=yes
/// @param luma_second fixed=yes
/// @param channels fixed=yes
/// @gives channels
OP T2 pack_yuv(Sampler luma, Sampler first, Sampler second, Size size, int height, Size chroma, int planes,
               bool luma_second, int channels, Position p) {
    if (planes > 1 && p.y < height) return at(luma, p.x, p.y);
    int x = p.x >> 1, y = planes == 1 ? p.y : p.y - height;
    bool is_second = p.x & 1;
    if (planes == 3) {
        const bool is_right = p.x >= chroma.width;
        x = p.x - (is_right ? chroma.width : 0);
        y = chroma.width < p.width ? 2 * y + is_right : y;
        is_second = y >= chroma.height;
        y -= is_second ? chroma.height : 0;
    }
    const T colour = is_second ? at(second, x, y) : at(first, x, y);
    if (planes > 1) return colour;
    return luma_second ? (T2)(colour, at(luma, p.x, p.y)) : (T2)(at(luma, p.x, p.y), colour);
}
