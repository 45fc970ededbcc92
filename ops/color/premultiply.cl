INLINE T covered(T colour, T alpha) {
#if T_IS_FLOAT
    return colour * alpha;
#else
    return ((uint)colour * alpha + WHITE / 2 + 1) / WHITE;
#endif
}

/// Multiplies the colours of RGBA by their alpha.
/// @opencv cvtColor(COLOR_RGBA2mRGBA)
/// @types T = u8 u16 f16 f32
OP T4 premultiply(T4 src) {
    return (T4)(covered(src.x, src.w), covered(src.y, src.w), covered(src.z, src.w), src.w);
}
