// exp(-distance^2 * sharpness), which for bytes the host has put in a table. A CPU works it out faster than
// it gathers it, but for gray only with AVX-512.
INLINE float likeness(float distance, Table by_distance, float sharpness, int channels) {
    if (!T_IS_FLOAT && (!HAS_SCALAR_MATHS || (channels == 1 && !HAS_AVX512)))
        return at(by_distance, (int)distance);
    const float power = distance * distance * (-M_LOG2E_F * sharpness);
    // Denormal weights would slow a CPU down.
    return lanewise_exp2(power > -100 ? power : -100) * (power > -100);
}

INLINE void read_gray(T pixel, float* samples) {
    samples[0] = pixel;
}

INLINE void read_rgb(T3 pixel, float* samples) {
    samples[0] = pixel.x, samples[1] = pixel.y, samples[2] = pixel.z;
}

// Vectors would keep a CPU from working on several pixels at once.
#define WEIGH_ALIKE(channels, read)                                                        \
    if (small_radius > 0) radius = small_radius;                                           \
    float centre[3], sample[3], sum[3] = {0}, total = 0;                                   \
    read(at(src, 0, 0), centre);                                                           \
    UNROLL                                                                                 \
    for (int y = -radius; y <= radius; ++y) {                                              \
        UNROLL                                                                             \
        for (int x = -radius; x <= radius; ++x) {                                          \
            if (x * x + y * y > radius * radius) continue;                                 \
            read(at(src, x, y), sample);                                                   \
            float distance = fabs(sample[0] - centre[0]);                                  \
            UNROLL                                                                         \
            for (int c = 1; c < channels; ++c) distance += fabs(sample[c] - centre[c]);    \
            const float weight = at(by_offset, (int)abs(x)) * at(by_offset, (int)abs(y)) * \
                                 likeness(distance, by_distance, sharpness, channels);     \
            UNROLL                                                                         \
            for (int c = 0; c < channels; ++c) sum[c] += weight * sample[c];               \
            total += weight;                                                               \
        }                                                                                  \
    }

/// The arithmetic of bilateral_filter.
/// @internal
/// @types T = u8 f16 f32
/// @table by_distance type=float inside=yes
/// @table by_offset type=float
/// @window src radius=radius
/// @param radius
/// @param small_radius fixed=yes  The radius, if it is small enough to compile in; else 0.
/// @param sharpness
OP T weigh_alike(Table by_distance, Table by_offset, Window src, int radius, int small_radius,
                 float sharpness) {
    WEIGH_ALIKE(1, read_gray);
    return narrow(sum[0] / total);
}

OP T3 weigh_alike(Table by_distance, Table by_offset, Window3 src, int radius, int small_radius,
                  float sharpness) {
    WEIGH_ALIKE(3, read_rgb);
    return (T3)(narrow(sum[0] / total), narrow(sum[1] / total), narrow(sum[2] / total));
}
