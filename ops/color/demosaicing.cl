// A CPU's vector holds twice as many sums of 16 bits, and LLVM does not find that they fit.
#if T_BITS == 8
typedef ushort Sum;
#else
typedef uint Sum;
#endif

INLINE T mean_of(Sum sum, Sum count) {
    return (Sum)(sum + count / 2) / count;
}

// With a condition, LLVM would load each side's samples only where they count, and so one by one.
INLINE T picked(T mask, T where_set, T elsewhere) {
    return (where_set & mask) | (elsewhere & ~mask);
}

/// Converts a Bayer mosaic to RGB, by bilinear interpolation. As in OpenCV, the outermost pixels repeat their
/// neighbours.
/// @opencv demosaicing
/// @types T = u8 u16
/// @channels 1
/// @sampler src radius=2 border=replicate
/// @param pattern values=rggb,grbg,gbrg,bggr  The colours of the top left 2x2 pixels, row by row.
OP T3 demosaicing(Sampler src, BayerPattern pattern, Position p) {
    // These let the schedule find the interior of a row, where no column needs to move.
    at(src, p.x - 1, p.y), at(src, p.x + 1, p.y);
    const bool is_interior = src.inside == ALONG_A_ROW;
    // In too small a picture, which gives black, the reads must not leave it.
    const int dx = is_interior || p.width > 2, dy = p.height > 2;
    const int x = is_interior ? p.x : max(min(p.x, p.width - 2), dx), y = max(min(p.y, p.height - 2), dy);
    if (!is_interior) src.inside = true;
    const Sum own = at(src, x, y), beside = at(src, x - dx, y) + at(src, x + dx, y),
              stacked = at(src, x, y - dy) + at(src, x, y + dy);
    const Sum corners =
        at(src, x - dx, y - dy) + at(src, x + dx, y - dy) + at(src, x - dx, y + dy) + at(src, x + dx, y + dy);
    const bool in_red_row = (y & 1) == pattern / 2;
    const T is_green = -(((T)x ^ (T)(y + pattern + pattern / 2)) & 1), kept = -(dx & dy);
    // The colours of this row and of the other rows, beside green.
    const T near = picked(is_green, mean_of(beside, 2), own),
            far = picked(is_green, mean_of(stacked, 2), mean_of(corners, 4)),
            green = picked(is_green, own, mean_of(beside + stacked, 4));
    return (T3)((T)(kept & picked(-in_red_row, near, far)), (T)(kept & green),
                (T)(kept & picked(-in_red_row, far, near)));
}
