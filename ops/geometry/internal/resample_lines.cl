// Resampling on a CPU. A work-item walks down a tile. It weighs each row along itself into a ring, and then
// weighs the ring's rows. `weigh_across` comes from across_by_permuting.cl or across_by_copying.cl. It takes
// the first tap of each column, and a vector of weights for each tap of each vector of columns.

#if TAPS_DOWN > 0
#define FOR_TAPS_DOWN(tap, count) \
    UNROLL                        \
    for (int tap = 0; tap < TAPS_DOWN; ++tap)
#else
#define FOR_TAPS_DOWN(tap, count) for (int tap = 0; tap < count; ++tap)
#endif

// `tile.x` is a multiple of LANES, to which the tables of the columns are padded.
KERNEL void resample_lines(FUSED(src), int2 from, IN(int, columns), IN(Scalar, across), IN(int, rows),
                           IN(Scalar, down), int2 taps, int reach, float gain, int2 tile, int2 size,
                           FUSED(dst)) {
    const int x0 = get_global_id(0) * tile.x, y0 = get_global_id(1) * tile.y;
    const int count = min(tile.x, size.x - x0), slot = CHANNELS * tile.x;
    if (TAPS_DOWN > 0) taps.y = TAPS_DOWN;
    // Its last row is for the result.
    Total ring[RING] __attribute__((aligned(64)));
    Total* const totals = ring + taps.y * slot;
    const int padded = (count + LANES - 1) / LANES * LANES;
    global const int* own = SPAN(columns, x0, 0, padded);
    const int top = AT(rows, y0, 0);
    for (int y = y0, next = top; y < min(y0 + tile.y, size.y); ++y) {
        const int first = AT(rows, y, 0), following = AT(rows, min(y + 1, size.y - 1), 0);
        for (next = max(next, first); next < first + taps.y; ++next) {
            const int coming_row = next + 1 < first + taps.y ? next + 1 : max(next + 1, following);
            weigh_across(PASS_FUSED(src), from.x, source_of(next, from.y), coming_row, own,
                         SPAN(across, x0 * taps.x, 0, padded * taps.x), padded, taps.x, reach,
                         ring + (next - top) % taps.y * slot);
        }
        const int oldest = (first - top) % taps.y;
        global const Scalar* weights = SPAN(down, y * taps.y, 0, taps.y);
        for (int x = 0; x < count; x += LANES) {
            PREFETCH_RUN(dst, x0 + x, y, LANES);
            Totals sums[CHANNELS] = {0};
            FOR_TAPS_DOWN(tap, taps.y) {
                const Total* row =
                    ring + (oldest + tap - (oldest + tap < taps.y ? 0 : taps.y)) * slot + x * CHANNELS;
                UNROLL
                for (int c = 0; c < CHANNELS; ++c)
                    sums[c] = add_row(sums[c], weights[tap], ((const Totals*)row)[c]);
            }
            UNROLL
            for (int c = 0; c < CHANNELS; ++c) *(Totals*)(totals + c * tile.x + x) = sums[c];
        }
        for (int x = 0; x < count; ++x) {
            Sample pixel[CHANNELS];
            UNROLL
            for (int c = 0; c < CHANNELS; ++c) pixel[c] = rounded(totals[c * tile.x + x], gain);
            STORE(dst, x0 + x, y, pixel);
        }
    }
}
