INLINE T encoded(float linear) {
    const float v = clamp(linear, 0.0f, 1.0f);
    return narrow(WHITE * (v <= 0.0031308f ? 12.92f * v : 1.055f * lanewise_powr(v, 1 / 2.4f) - 0.055f));
}

INLINE float physical(float root) {
    return root > 6.0f / 29 ? root * root * root : (root - 16.0f / 116) * (1 / 7.787f);
}

/// Lab or Luv under D65 to sRGB.
/// @internal
/// @types T = u8 f16 f32
/// @param luv fixed=yes
OP T3 cie_to_rgb(T3 src, bool luv) {
    const float light = T_IS_FLOAT ? src.x : src.x * (1 / 2.55f);
    const float first = T_IS_FLOAT ? src.y : luv ? src.y * (354.0f / 255) - 134 : src.y - 128;
    const float second = T_IS_FLOAT ? src.z : luv ? src.z * (262.0f / 255) - 140 : src.z - 128;
    const float root = (light + 16) * (1.0f / 116), y = physical(root);
    float x = 0.950456f * physical(root + first * 0.002f), z = 1.088754f * physical(root - second * 0.005f);
    if (luv) {
        // u' and 1 / 4v', each with 13 times the lightness. The limit keeps black from dividing by 0.
        const float u = first + 13 * light * 0.19783943f;
        const float over_v = clamp(0.25f / (second + 13 * light * 0.46834220f), -0.25f, 0.25f);
        x = 9 * y * u * over_v;
        z = y * ((156 * light - 3 * u) * over_v - 5);
        if (!T_IS_FLOAT) x = clamp(x, 0.0f, 2.0f), z = clamp(z, 0.0f, 2.0f);
    }
    return (T3)(encoded(3.240479f * x - 1.53715f * y - 0.498535f * z),
                encoded(-0.969256f * x + 1.875991f * y + 0.041556f * z),
                encoded(0.055648f * x - 0.204043f * y + 1.057311f * z));
}
