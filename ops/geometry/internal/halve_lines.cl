// Halving bytes on a CPU, with whole weights that are the same everywhere. The sums fit 16 bits and are
// exact, so a work-item weighs its ring of lines down the columns first, which leaves half as many rows to
// weigh along.

// `start` is the first pixel's first tap.
KERNEL void halve_lines(FUSED(src), int2 from, int2 start, int2 tile, int2 size, FUSED(dst)) {
    const ushort across[] = {ACROSS}, down[] = {DOWN};
    const int x0 = get_global_id(0) * tile.x, y0 = get_global_id(1) * tile.y;
    const int count = min(tile.x, size.x - x0), left = start.x + 2 * x0, top = start.y + 2 * y0;
    const int length = 2 * (count - 1) + TAPS_ACROSS;
    uchar ring[TAPS_DOWN][CHANNELS * LINE] __attribute__((aligned(64)));
    ushort sums[LINE] __attribute__((aligned(64)));
    uchar halved[CHANNELS][LINE / 2] __attribute__((aligned(64)));
    for (int y = y0, next = 0; y < min(y0 + tile.y, size.y); ++y) {
        const int first = 2 * (y - y0);
        for (next = max(next, first); next < first + TAPS_DOWN; ++next)
            load_lines(PASS_FUSED(src), left, left + length, from.x, source_of(top + next, from.y),
                       ring[next % TAPS_DOWN]);
        _Pragma("nounroll") for (int c = 0; c < CHANNELS; ++c) {
            for (int i = 0; i < length; i += 16) {
                ushort16 sum = 0;
                UNROLL
                for (int tap = 0; tap < TAPS_DOWN; ++tap)
                    sum += down[tap] * convert_ushort16(
                                           *(const uchar16*)(ring[(first + tap) % TAPS_DOWN] + c * LINE + i));
                *(ushort16*)(sums + i) = sum;
            }
            for (int x = 0; x < count; x += 16) {
                uint16 sum = 1 << (SUM_BITS - 1);
                UNROLL
                for (int tap = 0; tap < TAPS_ACROSS; ++tap) {
                    const uint16 pairs = vload16(0, (const uint*)sums + x + tap / 2);
                    sum += across[tap] * (tap % 2 ? pairs >> 16 : pairs & USHRT_MAX);
                }
                *(uchar16*)(halved[c] + x) = convert_uchar16(sum >> SUM_BITS & UCHAR_MAX);
            }
        }
        for (int x = 0; x < count; ++x) {
            uchar pixel[CHANNELS];
            UNROLL
            for (int c = 0; c < CHANNELS; ++c) pixel[c] = halved[c][x];
            STORE(dst, x0 + x, y, pixel);
        }
    }
}
