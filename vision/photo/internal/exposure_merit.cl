#define GRAY(pixel) (0.299f * pixel.x + 0.587f * pixel.y + 0.114f * pixel.z)

INLINE float raised(float measure, float power) {
    return power == 0 ? 1 : power == 1 ? measure : lanewise_pow(measure, power);
}

INLINE float off_middle(float level) {
    return (level / 255 - 0.5f) * (level / 255 - 0.5f) / 0.08f;
}

/// Mertens, Kautz and Van Reeth's weight of a pixel: its contrast, its saturation and how well it is exposed,
/// each to a power.
/// @internal
/// @types T = u8
/// @window src radius=1
/// @param contrast fixed=yes
/// @param saturation fixed=yes
/// @param exposure fixed=yes
OP float exposure_merit(Window3 src, float contrast, float saturation, float exposure) {
    const T3 own = at(src, 0, 0);
    const float bend = fabs(GRAY(at(src, -1, 0)) + GRAY(at(src, 1, 0)) + GRAY(at(src, 0, -1)) +
                            GRAY(at(src, 0, 1)) - 4 * GRAY(own)) /
                       255;
    const int rg = own.x - own.y, gb = own.y - own.z, br = own.z - own.x;
    return raised(bend, contrast) * raised(sqrt((rg * rg + gb * gb + br * br) / 3.0f) / 255, saturation) *
               (exposure == 0
                    ? 1
                    : exp(-exposure * (off_middle(own.x) + off_middle(own.y) + off_middle(own.z)))) +
           1e-12f;
}

OP float exposure_merit(Window src, float contrast, float saturation, float exposure) {
    const float bend =
        abs(at(src, -1, 0) + at(src, 1, 0) + at(src, 0, -1) + at(src, 0, 1) - 4 * at(src, 0, 0)) / 255.0f;
    return raised(bend, contrast) * (exposure == 0 ? 1 : exp(-exposure * off_middle(at(src, 0, 0)))) + 1e-12f;
}
