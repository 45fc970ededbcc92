#define WEIGHT(i) (i == 0 ? 6 : i * i == 1 ? 4 : 1)

#define ADD_TAPS(hint)                                                                           \
    hint for (int y = -2; y <= 2; ++y) {                                                         \
        Wide row = 0;                                                                            \
        hint for (int x = -2; x <= 2; ++x) row += WEIGHT(x) * at(src, 2 * p.x + x, 2 * p.y + y); \
        sum += WEIGHT(y) * row;                                                                  \
    }

/// The arithmetic of pyr_down.
/// @internal
/// @types T = u8 u16 i16 f16 f32 f64
/// @size ceil(src/2)
/// @sampler src radius=3 border=reflect101
OP T blur_and_halve(Sampler src, Position p) {
    // A loop in lanes knows already whether its reads need a border. It skips every other pixel, so they are
    // never ALONG_A_ROW.
    src.inside = RUNS_IN_LANES ? src.inside != 0
                               : p.x > 0 && p.y > 0 && 2 * p.x + 2 < src.width && 2 * p.y + 2 < src.height;
    Wide sum = 0;
    if (RUNS_IN_LANES || src.inside) {
        ADD_TAPS(UNROLL)
    } else {
        ADD_TAPS(_Pragma("unroll 1"))
    }
#if T_IS_FLOAT
    return sum / 256;
#else
    return (sum + 128) >> 8;
#endif
}
