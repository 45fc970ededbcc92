INLINE T mean_of(int sum, int count) {
    return (sum + count / 2) / count;
}

/// A Bayer mosaic to RGB, by bilinear interpolation. As in OpenCV, the outermost pixels repeat their
/// neighbours.
/// @opencv demosaicing
/// @types T = u8 u16
/// @channels 1
/// @sampler src radius=2 border=replicate
/// @param pattern values=rggb,grbg,gbrg,bggr  The colours of the top left 2x2 pixels, row by row.
OP T3 demosaicing(Sampler src, BayerPattern pattern, Position p) {
    if (p.width < 3 || p.height < 3) return 0;
    const int x = clamp(p.x, 1, p.width - 2), y = clamp(p.y, 1, p.height - 2);
    const bool in_red_column = x % 2 == pattern % 2, in_red_row = y % 2 == pattern / 2;
    const T own = at(src, x, y);
    const int beside = at(src, x - 1, y) + at(src, x + 1, y), stacked = at(src, x, y - 1) + at(src, x, y + 1);
    if (in_red_column != in_red_row)
        return (T3)(mean_of(in_red_row ? beside : stacked, 2), own,
                    mean_of(in_red_row ? stacked : beside, 2));
    const T opposite = mean_of(
        at(src, x - 1, y - 1) + at(src, x + 1, y - 1) + at(src, x - 1, y + 1) + at(src, x + 1, y + 1), 4);
    return (T3)(in_red_row ? own : opposite, mean_of(beside + stacked, 4), in_red_row ? opposite : own);
}
