// For integers, a weight has 12 bits after the point.
#if T_IS_FLOAT
#define MIX(a, b, c) (src.x * a + src.y * b + src.z * c)
#else
#define WEIGHT(w) (int)(w * 4096 + (w < 0 ? -0.5f : 0.5f))
#define MIX(a, b, c) narrow((src.x * WEIGHT(a) + src.y * WEIGHT(b) + src.z * WEIGHT(c) + 2048) >> 12)
#endif

/// Linear RGB to XYZ under D65, or back.
/// @internal
/// @types T = u8 u16 f16 f32
/// @param back fixed=yes
OP T3 rgb_and_xyz(T3 src, bool back) {
    if (back)
        return (T3)(MIX(3.240479f, -1.53715f, -0.498535f), MIX(-0.969256f, 1.875991f, 0.041556f),
                    MIX(0.055648f, -0.204043f, 1.057311f));
    return (T3)(MIX(0.412453f, 0.357580f, 0.180423f), MIX(0.212671f, 0.715160f, 0.072169f),
                MIX(0.019334f, 0.119193f, 0.950227f));
}
