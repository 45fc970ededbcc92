// For integers, a weight has 14 bits after the point.
#if T_IS_FLOAT
#define WEIGHT(w) (w)
#define ROUNDED(sum) (sum)
#define MIDDLE 0.5f
#else
#define WEIGHT(w) (int)((w) * 16384 + 0.5f)
#define ROUNDED(sum) (((sum) + 8192) >> 14)
#define MIDDLE (WHITE / 2 + 1)
#endif

/// RGB to YCrCb or YUV.
/// @internal
/// @types T = u8 u16 f16 f32
/// @param yuv fixed=yes
OP T3 rgb_to_luma(T3 src, bool yuv) {
    const Wide luma = ROUNDED(src.x * WEIGHT(0.299f) + src.y * WEIGHT(0.587f) + src.z * WEIGHT(0.114f));
    const T red = narrow(ROUNDED((src.x - luma) * WEIGHT(yuv ? 0.877f : 0.713f)) + MIDDLE);
    const T blue = narrow(ROUNDED((src.z - luma) * WEIGHT(yuv ? 0.492f : 0.564f)) + MIDDLE);
    return (T3)((T)luma, yuv ? blue : red, yuv ? red : blue);
}
