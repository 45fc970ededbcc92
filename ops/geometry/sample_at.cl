// The weight of a pixel at a distance, with 2, 4 or 8 taps.
INLINE float weight_at(float distance, int taps) {
    const float t = fabs(distance);
    if (taps == 2) return 1 - t;
    if (taps == 4) return t <= 1 ? (1.25f * t - 2.25f) * t * t + 1 : ((3.75f - 0.75f * t) * t - 6) * t + 3;
    return t < 1e-6f ? M_PI_F * M_PI_F / 4 : sinpi(t) * sinpi(t / 4) / (t * t);
}

// NaN goes far outside too.
INLINE float tamed(float coordinate, bool in_32nds) {
    const float finite = fmin(fmax(coordinate, -0x1p30f), 0x1p30f);
    return in_32nds ? rint(finite * 32) / 32 : finite;
}

/// Interpolates the image at the places that two maps give.
/// @internal
/// @types T = u8 u16 i16 f16 f32 f64
/// @sampler src border=constant
/// @input map_x channels=1
/// @input map_y channels=1
/// @param taps fixed=yes  Along each axis: 1, 2, 4 or 8.
/// @param in_32nds fixed=yes
OP T sample_at(Sampler src, float map_x, float map_y, int taps, bool in_32nds) {
    const float u = tamed(map_x, in_32nds), v = tamed(map_y, in_32nds);
    if (taps == 1) return at(src, (int)rint(u), (int)rint(v));
    const int left = (int)floor(u), top = (int)floor(v), first = 1 - taps / 2;
    float across[8], total_across = 0, total_down = 0;
    UNROLL
    for (int x = 0; x < taps; ++x) total_across += across[x] = weight_at(u - floor(u) - (first + x), taps);
    Real sum = 0;
    for (int y = 0; y < taps; ++y) {
        Real row = 0;
        UNROLL
        for (int x = 0; x < taps; ++x) row += across[x] * at(src, left + first + x, top + first + y);
        const float weight = weight_at(v - floor(v) - (first + y), taps);
        sum += weight * row;
        total_down += weight;
    }
    return narrow(taps == 8 ? sum / (total_across * total_down) : sum);
}
