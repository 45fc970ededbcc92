/// The greatest sample under the cells of an element that are not 0.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @window src before=anchor after=ksize-anchor-1 is=max weights=cells
/// @table cells type=uchar fixed=yes
/// @param ksize
/// @param anchor
OP T element_max(Window src, Table cells, Size ksize, Size anchor) {
    T best = T_MIN;
    UNROLL
    for (int y = 0; y < ksize.height; ++y) {
        UNROLL
        for (int x = 0; x < ksize.width; ++x) {
            if (at(cells, y * ksize.width + x) == 0) continue;
            const T sample = at(src, x - anchor.width, y - anchor.height);
            best = sample > best ? sample : best;
        }
    }
    return best;
}
