INLINE T uncovered(T colour, T alpha) {
    if (alpha == 0) return 0;
#if T_IS_FLOAT
    return colour / alpha;
#else
    return narrow(((uint)colour * WHITE + alpha / 2) / alpha);
#endif
}

/// Divides the colours of premultiplied RGBA by their alpha. Where that is 0, they become 0.
/// @opencv cvtColor(COLOR_mRGBA2RGBA)
/// @types T = u8 u16 f16 f32
OP T4 unpremultiply(T4 src) {
    return (T4)(uncovered(src.x, src.w), uncovered(src.y, src.w), uncovered(src.z, src.w), src.w);
}
