INLINE float cubed(float root) {
    return root > 6.0f / 29 ? root * root * root : (root - 16.0f / 116) / 7.787f;
}

/// Linear colours again, with the alpha of `original` if it has one.
/// @internal
/// @types T = u8
/// @input original channels=any
/// @param channels fixed=yes
/// @gives channels
OP T4 from_linear_lab(T4 original, T light, T2 colour, int channels) {
    const float root = (light / 2.55f + 16) / 116;
    const float x = 0.950456f * cubed(root + (colour.x - 128) / 500.0f),
                z = 1.088754f * cubed(root - (colour.y - 128) / 200.0f);
    const float3 rgb = x * (float3)(3.240479f, -0.969256f, 0.055648f) +
                       cubed(root) * (float3)(-1.53715f, 1.875991f, -0.204043f) +
                       z * (float3)(-0.498535f, 0.041556f, 1.057311f);
    return narrow((float4)(255 * rgb, original.w));
}
