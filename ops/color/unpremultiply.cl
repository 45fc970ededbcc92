INLINE T uncovered(T colour, T alpha) {
#if T_IS_FLOAT
    const T quotient = colour / alpha;
#elif T_BITS == 8
    // No CPU divides several integers at once. The quotient of floats is at most 1 too small.
    const int dividend = colour * WHITE + alpha / 2, guess = dividend / (float)max((int)alpha, 1) - 0.25f;
    const T quotient = narrow(guess + (dividend - guess * alpha >= alpha));
#else
    const T quotient = narrow(((uint)colour * WHITE + alpha / 2) / max((uint)alpha, 1u));
#endif
    return alpha != 0 ? quotient : 0;
}

/// Divides the colours of premultiplied RGBA by their alpha. Where that is 0, they become 0.
/// @opencv cvtColor(COLOR_mRGBA2RGBA)
/// @types T = u8 u16 f16 f32
OP T4 unpremultiply(T4 src) {
    return (T4)(uncovered(src.x, src.w), uncovered(src.y, src.w), uncovered(src.z, src.w), src.w);
}
