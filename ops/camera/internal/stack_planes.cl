/// Lays luma and two planes of chroma out in one array, one after another. Two rows of a plane of half the
/// width share a row of the array.
/// @internal
/// @types T = u8
/// @size size
/// @sampler luma border=replicate moves=yes
/// @sampler first moves=yes
/// @sampler second moves=yes
/// @param size
/// @param height
/// @param chroma  The size of its planes.
OP T stack_planes(Sampler luma, Sampler first, Sampler second, Size size, int height, Size chroma,
                  Position p) {
    if (p.y < height) return at(luma, p.x, p.y);
    const bool is_right = p.x >= chroma.width;
    const int x = p.x - (is_right ? chroma.width : 0),
              y = chroma.width < p.width ? 2 * (p.y - height) + is_right : p.y - height;
    if (y < chroma.height) return at(first, x, y);
    return at(second, x, y - chroma.height);
}
