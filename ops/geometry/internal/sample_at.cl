// The weight of a pixel at a distance, with 2, 4 or 8 taps.
INLINE float weight_at(float distance, int taps) {
    const float t = fabs(distance);
    if (taps == 2) return 1 - t;
    if (taps == 4) return t <= 1 ? (1.25f * t - 2.25f) * t * t + 1 : ((3.75f - 0.75f * t) * t - 6) * t + 3;
    return t < 1e-6f ? M_PI_F * M_PI_F / 4 : sinpi(t) * sinpi(t / 4) / (t * t);
}

// NaN goes far outside too.
INLINE float tamed(float coordinate, bool in_32nds) {
    const float above = coordinate > -0x1p30f ? coordinate : -0x1p30f,
                finite = above < 0x1p30f ? above : 0x1p30f;
    return in_32nds ? rint(finite * 32) / 32 : finite;
}

// The C library's would keep a CPU from working on several pixels at once.
INLINE int rounded_down(float coordinate) {
    return (int)coordinate - (coordinate < (int)coordinate);
}

INLINE Real channel_at(Sampler4 src, int x, int y, int channel) {
    const T4 pixel = at(src, x, y);
    return real_of((T)(channel == 0 ? pixel.x : channel == 1 ? pixel.y : channel == 2 ? pixel.z : pixel.w));
}

INLINE T mixed(Sampler4 src, int left, int top, float right, float down, int taps, int c) {
    if (taps == 2 && !T_IS_FLOAT) {
        const Real a = channel_at(src, left, top, c), b = channel_at(src, left, top + 1, c);
        const Real upper = a + right * (channel_at(src, left + 1, top, c) - a);
        return narrow(upper + down * (b + right * (channel_at(src, left + 1, top + 1, c) - b) - upper));
    }
    const int first = 1 - taps / 2;
    float across[8], total_across = 0, total_down = 0;
    UNROLL
    for (int x = 0; x < taps; ++x) total_across += across[x] = weight_at(right - (first + x), taps);
    Real sum = 0;
    // A loop that stays would keep a CPU from working on several pixels at once.
    const int at_once = RUNS_IN_LANES && taps == 2 ? 2 : 1;
    for (int start = 0; start < taps; start += at_once) {
        UNROLL
        for (int y = start; y < start + at_once; ++y) {
            Real row = 0;
            UNROLL
            for (int x = 0; x < taps; ++x)
                row += across[x] * channel_at(src, left + first + x, top + first + y, c);
            const float weight = weight_at(down - (first + y), taps);
            sum += weight * row;
            total_down += weight;
        }
    }
    return narrow(taps == 8 ? sum / (total_across * total_down) : sum);
}

#define MIXED(c) mixed(src, left, top, u - left, v - top, taps, c)

/// Interpolates the image at the places that two maps give.
/// @internal
/// @types T = u8 u16 i16 f16 f32 f64
/// @sampler src border=constant channels=any
/// @input map_x channels=1
/// @input map_y channels=1
/// @param taps fixed=yes  Along each axis: 1, 2, 4 or 8.
/// @param in_32nds fixed=yes
OP T4 sample_at(Sampler4 src, float map_x, float map_y, int taps, bool in_32nds) {
    // Most places need neither a border nor a rounding down.
    if (!RUNS_IN_LANES && taps == 2 && !in_32nds &&
        map_x >= 0 & map_y >= 0 & map_x < src.width - 1 & map_y < src.height - 1) {
        const float u = map_x, v = map_y;
        const int left = u, top = v;
        src.inside = src.in_pairs = 1;
        src.pair = left;
        return (T4)(MIXED(0), MIXED(1), MIXED(2), MIXED(3));
    }
    const float u = tamed(map_x, in_32nds), v = tamed(map_y, in_32nds);
    if (taps == 1) return at(src, (int)rint(u), (int)rint(v));
    const int left = rounded_down(u), top = rounded_down(v);
    src.in_pairs = taps == 2;
    src.pair = left;
    return (T4)(MIXED(0), MIXED(1), MIXED(2), MIXED(3));
}
