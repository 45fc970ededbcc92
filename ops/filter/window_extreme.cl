/// The least or the greatest sample of a window.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @window src radius=ksize/2
/// @param ksize
/// @param greatest fixed=yes
OP T window_extreme(Window src, Size ksize, int greatest) {
    T best = at(src, 0, 0);
    UNROLL
    for (int y = 0; y < ksize.height; ++y) {
        UNROLL
        for (int x = 0; x < ksize.width; ++x) {
            const T sample = at(src, x - ksize.width / 2, y - ksize.height / 2);
            best = (greatest ? sample > best : sample < best) ? sample : best;
        }
    }
    return best;
}
