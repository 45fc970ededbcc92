// As in rgb_to_luma.
#if T_IS_FLOAT
#define WEIGHT(w) (w)
#define ROUNDED(sum) (sum)
#define MIDDLE 0.5f
#else
#define WEIGHT(w) (int)((w) * 16384 + 0.5f)
#define ROUNDED(sum) (((sum) + 8192) >> 14)
#define MIDDLE (WHITE / 2 + 1)
#endif

/// YCrCb or YUV to RGB.
/// @internal
/// @types T = u8 u16 f16 f32
/// @param yuv fixed=yes
OP T3 luma_to_rgb(T3 src, bool yuv) {
    const Wide red = (yuv ? src.z : src.y) - MIDDLE, blue = (yuv ? src.y : src.z) - MIDDLE;
    const Wide green = -red * WEIGHT(yuv ? 0.581f : 0.714f) - blue * WEIGHT(yuv ? 0.395f : 0.344f);
    return (T3)(narrow(src.x + ROUNDED(red * WEIGHT(yuv ? 1.140f : 1.403f))), narrow(src.x + ROUNDED(green)),
                narrow(src.x + ROUNDED(blue * WEIGHT(yuv ? 2.032f : 1.773f))));
}
