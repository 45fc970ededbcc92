// White times this is exactly 1.
#define PER_LEVEL (1.0f / WHITE)

// The share of src in the result, given the alpha of other.
INLINE float share_of_src(BlendMode mode, float d) {
    switch (mode) {
        case MODE_SRC_OVER:
        case MODE_PLUS:
        case MODE_SRC: return 1;
        case MODE_SRC_IN:
        case MODE_SRC_ATOP: return d;
        case MODE_DST_OVER:
        case MODE_SRC_OUT:
        case MODE_DST_ATOP:
        case MODE_EXCLUSIVE_OR: return 1 - d;
        default: return 0;
    }
}

INLINE float share_of_other(BlendMode mode, float s) {
    switch (mode) {
        case MODE_DST_OVER:
        case MODE_PLUS:
        case MODE_DST: return 1;
        case MODE_DST_IN:
        case MODE_DST_ATOP: return s;
        case MODE_SRC_OVER:
        case MODE_DST_OUT:
        case MODE_SRC_ATOP:
        case MODE_EXCLUSIVE_OR: return 1 - s;
        default: return 0;
    }
}

// Of two premultiplied samples, from 0 to 1, and their alphas.
INLINE float blended(BlendMode mode, float src, float other, float s, float d) {
    const float sum = src * share_of_src(mode, d) + other * share_of_other(mode, s);
    return mode == MODE_PLUS && !(sum < 1) ? 1 : sum;
}

// Vectors would keep a CPU from working on several pixels at once.
INLINE T colour(BlendMode mode, bool premultiplied, T above, T below, float s, float d) {
    const float src = real_of(above) * PER_LEVEL, other = real_of(below) * PER_LEVEL;
    if (premultiplied) return narrow(blended(mode, src, other, s, d) * WHITE);
    const float alpha = blended(mode, s, d, s, d);
    const float sum = blended(mode, src * s, other * d, s, d);
    // The colours of integers share one division. A float's alpha may be too small to have a reciprocal.
    if (!T_IS_FLOAT) return narrow(sum * (WHITE / (alpha > 0 ? alpha : INFINITY)));
    return narrow(alpha > 0 ? sum / alpha : 0);
}

/// Lays one RGBA image on another, by a rule of Porter and Duff.
/// @bound always within=1  The reference is the rule in doubles.
/// @types T = u8 u16 f16 f32
/// @input other  The image underneath, which the modes call dst.
/// @param mode default=src_over values=src_over,dst_over,src_in,dst_in,src_out,dst_out,src_atop,dst_atop,exclusive_or,plus,src,dst,clear  The rule.
/// @param premultiplied default=false fixed=yes  Whether the images, and so the result, are premultiplied.
OP T4 porter_duff(T4 src, T4 other, BlendMode mode, bool premultiplied) {
    const float s = real_of(src.w) * PER_LEVEL, d = real_of(other.w) * PER_LEVEL;
    return (T4)(colour(mode, premultiplied, src.x, other.x, s, d),
                colour(mode, premultiplied, src.y, other.y, s, d),
                colour(mode, premultiplied, src.z, other.z, s, d), narrow(blended(mode, s, d, s, d) * WHITE));
}
