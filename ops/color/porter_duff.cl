// The shares of src and of other in the result, given their alphas.
INLINE float2 shares(BlendMode mode, float s, float d) {
    switch (mode) {
        case MODE_SRC_OVER: return (float2)(1, 1 - s);
        case MODE_DST_OVER: return (float2)(1 - d, 1);
        case MODE_SRC_IN: return (float2)(d, 0);
        case MODE_DST_IN: return (float2)(0, s);
        case MODE_SRC_OUT: return (float2)(1 - d, 0);
        case MODE_DST_OUT: return (float2)(0, 1 - s);
        case MODE_SRC_ATOP: return (float2)(d, 1 - s);
        case MODE_DST_ATOP: return (float2)(1 - d, s);
        case MODE_EXCLUSIVE_OR: return (float2)(1 - d, 1 - s);
        case MODE_PLUS: return (float2)(1, 1);
        case MODE_SRC: return (float2)(1, 0);
        case MODE_DST: return (float2)(0, 1);
        default: return (float2)(0, 0);
    }
}

INLINE float4 covering(T4 pixel, bool premultiplied) {
    const float4 v = convert_float4(pixel) / (float)WHITE;
    return premultiplied ? v : (float4)(v.xyz * v.w, v.w);
}

/// Lays one RGBA image on another, by a rule of Porter and Duff.
/// @bound always within=1  The reference is the rule in doubles.
/// @types T = u8 u16 f16 f32
/// @input other  The image underneath, which the modes call dst.
/// @param mode default=src_over values=src_over,dst_over,src_in,dst_in,src_out,dst_out,src_atop,dst_atop,exclusive_or,plus,src,dst,clear  The rule.
/// @param premultiplied default=false  Whether the images, and so the result, are premultiplied.
OP T4 porter_duff(T4 src, T4 other, BlendMode mode, bool premultiplied) {
    const float4 s = covering(src, premultiplied), d = covering(other, premultiplied);
    const float2 share = shares(mode, s.w, d.w);
    float4 sum = s * share.x + d * share.y;
    if (mode == MODE_PLUS) sum = fmin(sum, 1.0f);
    if (!premultiplied) sum.xyz = sum.w > 0 ? sum.xyz / sum.w : (float3)(0);
    return narrow(sum * (float)WHITE);
}
