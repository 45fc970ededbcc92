INLINE T mean_of(uint sum, uint count) {
    return (sum + count / 2) / count;
}

/// Converts a Bayer mosaic to RGB, by bilinear interpolation. As in OpenCV, the outermost pixels repeat their
/// neighbours.
/// @opencv demosaicing
/// @types T = u8 u16
/// @channels 1
/// @sampler src radius=2 border=replicate
/// @param pattern values=rggb,grbg,gbrg,bggr  The colours of the top left 2x2 pixels, row by row.
OP T3 demosaicing(Sampler src, BayerPattern pattern, Position p) {
    // In the interior of a row, no column needs to move.
    const int x = src.inside == ALONG_A_ROW ? p.x : max(min(p.x, p.width - 2), 1),
              y = max(min(p.y, p.height - 2), 1);
    // This lets the schedule find that interior.
    at(src, p.x - 1, y), at(src, p.x + 1, y);
    const bool in_red_column = (x & 1) == pattern % 2, in_red_row = (y & 1) == pattern / 2;
    const T own = at(src, x, y);
    const int beside = at(src, x - 1, y) + at(src, x + 1, y), stacked = at(src, x, y - 1) + at(src, x, y + 1);
    const int corners =
        at(src, x - 1, y - 1) + at(src, x + 1, y - 1) + at(src, x - 1, y + 1) + at(src, x + 1, y + 1);
    // The colours of this row and of the other rows, beside green.
    const bool is_green = in_red_column != in_red_row;
    const T near = is_green ? mean_of(beside, 2) : own,
            far = is_green ? mean_of(stacked, 2) : mean_of(corners, 4);
    const T green = is_green ? own : mean_of(beside + stacked, 4),
            kept = p.width < 3 || p.height < 3 ? 0 : T_MAX;
    return (T3)((T)(kept & (in_red_row ? near : far)), (T)(kept & green),
                (T)(kept & (in_red_row ? far : near)));
}
