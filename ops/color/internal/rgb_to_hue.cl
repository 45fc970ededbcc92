// A quotient with 12 bits after the point, as OpenCV tabulates it. Where the denominator is 0, so is the
// value.
INLINE int scaled_by(int value, float numerator, int denominator) {
    return (value * (int)(numerator * 4096 / (denominator > 0 ? denominator : 1) + 0.5f) + 2048) >> 12;
}

/// RGB to HSV or HLS.
/// @internal
/// @types T = u8 f16 f32
/// @param hls fixed=yes
/// @param turn
OP T3 rgb_to_hue(T3 src, bool hls, float turn) {
    const Wide r = src.x, g = src.y, b = src.z;
    const Wide high = max(r, max(g, b)), low = min(r, min(g, b)), span = high - low;
    const int peak = high == r ? 0 : high == g ? 2 : 4;
    const Wide lean = high == r ? g - b : high == g ? b - r : r - g;
#if !T_IS_FLOAT
    if (!hls) {
        const int level = scaled_by(lean + peak * span, turn, 6 * span);
        return (T3)(narrow(level < 0 ? level + (int)turn : level), (T)scaled_by(span, 255, high), (T)high);
    }
#endif
    const float divisor = hls ? span : span + FLT_EPSILON;
    const float signed_hue =
        span > (hls ? FLT_EPSILON : 0) ? lean * (turn / 6) / divisor + peak * (turn / 6) : 0;
    const T hue = narrow(signed_hue < 0 ? signed_hue + turn : signed_hue);
    if (!hls) return (T3)(hue, narrow(span / (fabs((float)high) + FLT_EPSILON)), (T)high);
    const float both = high + low, room = both < WHITE ? both : 2 * WHITE - high - low;
    return (T3)(hue, narrow(both / 2), narrow(span > FLT_EPSILON ? span * WHITE / room : 0));
}
