/// Gives the strength of edges as `|dx| + |dy|` of the 3x3 Sobel filters, saturated to the input's type.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @window src radius=1 border=reflect101
OP T sobel_magnitude(Window src) {
    // Column by column, so that neighbouring pixels share the work.
    Wide smooth[3], slope[3];
    UNROLL
    for (int i = 0; i < 3; ++i) {
        const Wide above = at(src, i - 1, -1), below = at(src, i - 1, 1);
        smooth[i] = above + below + 2 * (Wide)at(src, i - 1, 0);
        slope[i] = below - above;
    }
    const Wide dx = smooth[2] - smooth[0], dy = slope[0] + slope[2] + 2 * slope[1];
    return narrow((dx < 0 ? -dx : dx) + (dy < 0 ? -dy : dy));
}
