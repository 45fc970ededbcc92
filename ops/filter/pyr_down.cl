#define WEIGHT(i) (i == 0 ? 6 : i * i == 1 ? 4 : 1)

INLINE T blurred(Sampler src, int column, int row) {
    Wide sum = 0;
    UNROLL
    for (int y = -2; y <= 2; ++y) {
        Wide line = 0;
        UNROLL
        for (int x = -2; x <= 2; ++x) line += WEIGHT(x) * at(src, column + x, row + y);
        sum += WEIGHT(y) * line;
    }
#if T_IS_FLOAT
    return sum / 256;
#else
    return (sum + 128) >> 8;
#endif
}

/// Blurs, and keeps every other row and column: the next smaller level of a Gaussian pyramid.
/// @opencv pyrDown
/// @types T = u8 u16 i16 f16 f32 f64
/// @size ceil(src/2)
/// @sampler src radius=3 border=reflect101
OP T pyr_down(Sampler src, Position p) {
    const int x = 2 * p.x, y = 2 * p.y;
    // One test spares all the reads of an inner pixel their borders. A loop in lanes has made it already.
    if (!RUNS_IN_LANES && x >= 2 && y >= 2 && x + 2 < src.width && y + 2 < src.height) {
        src.inside = true;
        return blurred(src, x, y);
    }
    // It skips every other pixel, so its reads are never ALONG_A_ROW.
    src.inside = src.inside != 0;
    return blurred(src, x, y);
}
