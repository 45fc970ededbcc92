#define WEIGHT(i) (i == 0 ? 6 : i * i == 1 ? 4 : 1)

/// Blurs, and keeps every other row and column: the next smaller level of a Gaussian pyramid.
/// @opencv pyrDown
/// @types T = u8 u16 i16 f16 f32 f64
/// @size ceil(src/2)
/// @sampler src radius=3 border=reflect101
OP T pyr_down(Sampler src, Position p) {
    // It skips every other pixel, so its reads are never ALONG_A_ROW.
    src.inside = src.inside != 0;
    Wide sum = 0;
    UNROLL
    for (int y = -2; y <= 2; ++y) {
        Wide row = 0;
        UNROLL
        for (int x = -2; x <= 2; ++x) row += WEIGHT(x) * at(src, 2 * p.x + x, 2 * p.y + y);
        sum += WEIGHT(y) * row;
    }
#if T_IS_FLOAT
    return sum / 256;
#else
    return (sum + 128) >> 8;
#endif
}
