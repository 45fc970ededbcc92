INLINE float linear(T sample, Table curve) {
    if (!T_IS_FLOAT) return at(curve, (int)sample);
    const float v = clamp((float)sample, 0.0f, 1.0f);
    return v <= 0.04045f ? v * (1 / 12.92f) : lanewise_powr((v + 0.055f) * (1 / 1.055f), 2.4f);
}

INLINE float perceived(float t) {
    return t > 0.008856f ? lanewise_cbrt(t) : 7.787f * t + 16.0f / 116;
}

/// sRGB to Lab or Luv under D65.
/// @internal
/// @types T = u8 f16 f32
/// @table curve type=float inside=yes  The linear light for each byte.
/// @param luv fixed=yes
OP T3 rgb_to_cie(T3 src, Table curve, bool luv) {
    const float r = linear(src.x, curve), g = linear(src.y, curve), b = linear(src.z, curve);
    const float x = 0.412453f * r + 0.357580f * g + 0.180423f * b;
    const float y = 0.212671f * r + 0.715160f * g + 0.072169f * b;
    const float z = 0.019334f * r + 0.119193f * g + 0.950227f * b;
    const float root = perceived(y), light = 116 * root - 16,
                share = 1 / fmax(x + 15 * y + 3 * z, FLT_EPSILON);
    const float first =
        luv ? 13 * light * (4 * x * share - 0.19783943f) : 500 * (perceived(x * (1 / 0.950456f)) - root);
    const float second =
        luv ? 13 * light * (9 * y * share - 0.46834220f) : 200 * (root - perceived(z * (1 / 1.088754f)));
    if (T_IS_FLOAT) return (T3)((T)light, (T)first, (T)second);
    return (T3)(narrow(light * 2.55f), narrow(luv ? (first + 134) * (255.0f / 354) : first + 128),
                narrow(luv ? (second + 140) * (255.0f / 262) : second + 128));
}
