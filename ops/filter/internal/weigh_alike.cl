// exp(-distance^2 * sharpness), which for bytes the host has put in a table.
INLINE float likeness(float distance, Table by_distance, float sharpness) {
    return T_IS_FLOAT ? exp(-distance * distance * sharpness) : at(by_distance, (int)distance);
}

#define WEIGH_ALIKE(Pixel, as_floats, distance)                                            \
    const Pixel centre = as_floats(at(src, 0, 0));                                         \
    Pixel sum = 0;                                                                         \
    float total = 0;                                                                       \
    UNROLL                                                                                 \
    for (int y = -radius; y <= radius; ++y) {                                              \
        UNROLL                                                                             \
        for (int x = -radius; x <= radius; ++x) {                                          \
            if (x * x + y * y > radius * radius) continue;                                 \
            const Pixel sample = as_floats(at(src, x, y)), gap = fabs(sample - centre);    \
            const float weight = at(by_offset, (int)abs(x)) * at(by_offset, (int)abs(y)) * \
                                 likeness(distance, by_distance, sharpness);               \
            sum += weight * sample;                                                        \
            total += weight;                                                               \
        }                                                                                  \
    }                                                                                      \
    return narrow(sum / total);

/// The arithmetic of bilateral_filter.
/// @internal
/// @types T = u8 f16 f32
/// @table by_distance type=float
/// @table by_offset type=float
/// @window src radius=radius
/// @param radius
/// @param sharpness
OP T weigh_alike(Table by_distance, Table by_offset, Window src, int radius,
                 float sharpness){WEIGH_ALIKE(float, convert_float, gap)}

OP T3 weigh_alike(Table by_distance, Table by_offset, Window3 src, int radius, float sharpness) {
    WEIGH_ALIKE(float3, convert_float3, gap.x + gap.y + gap.z)
}
