#if T_IS_FLOAT
#define REALS(pixel) (pixel)
#else
#define REALS(pixel) convert_float4(pixel)
#endif

/// As resample, for many taps: the channels of a pixel share each load and each weight.
/// @internal
/// @types T = u8 i8 u16 i16 f16 f32 f64
/// @size size
/// @gives channels
/// @sampler src radius=5 border=replicate channels=any
/// @table columns type=int inside=yes
/// @table across type=Real inside=yes
/// @table rows type=int inside=yes
/// @table down type=Real inside=yes
/// @param taps
/// @param few_rows fixed=yes  The rows of taps, if they are at most 8; else 0.
/// @param channels fixed=yes
/// @param size
OP T4 resample_pixels(Sampler4 src, Table columns, Table across, Table rows, Table down, Size taps,
                      int few_rows, int channels, Size size, Position p) {
    const int left = at(columns, p.x), top = at(rows, p.y);
    const int at_once = few_rows ? few_rows : 1;
    Real4 sum = 0;
    for (int first = 0; first < (few_rows ? 1 : taps.height); first += at_once) {
        Real4 sums[8] = {0};
        for (int x = 0; x < taps.width; ++x) {
            const Real weight = at(across, p.x * taps.width + x);
            UNROLL
            for (int y = 0; y < at_once; ++y) {
                const T4 pixel = at(src, left + x, top + first + y);
                if (!T_IS_FLOAT || weight != 0) sums[y] += weight * REALS(pixel);
            }
        }
        UNROLL
        for (int y = 0; y < at_once; ++y) {
            const Real weight = at(down, p.y * taps.height + first + y);
            if (!T_IS_FLOAT || weight != 0) sum += weight * sums[y];
        }
    }
    return narrow(sum);
}
