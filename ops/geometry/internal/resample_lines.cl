// Resampling on a CPU. A work-item walks down a tile. It loads a stretch of a row into a line for each
// channel, weighs those along the row into a ring, and weighs the ring's rows.
#define LOAD_LANES VECTOR_OF(vload, LANES)
#define STORE_LANES VECTOR_OF(vstore, LANES)

// The lanes pick their samples from a stretch of a line, which is several times as fast as a gather
// instruction. Only the low bits of `places` count. LLVM 15 makes no such instruction of OpenCL's `shuffle`.
#if HALVES
#define PICKED(line, places) picked_evenly(line + (places).s0)
#elif REACHES_FAR
#define PICKED picked_one_by_one
#elif defined(__AVX512F__) && LANES == 16
#define STRETCH 32
#define PICKED(line, places) __builtin_ia32_vpermi2varps512(LOAD_LANES(0, line), places, LOAD_LANES(1, line))
#elif defined(__AVX2__) && LANES == 8 && !IS_DOUBLE
#define STRETCH 8
#define PICKED(line, places) __builtin_ia32_permvarsf256(LOAD_LANES(0, line), places)
#else
#define PICKED picked_one_by_one
#endif

INLINE Lanes picked_evenly(const Scalar* line) {
    return (Lanes)(LOAD_LANES(0, line).even, LOAD_LANES(1, line).even);
}

INLINE Lanes picked_one_by_one(const Scalar* line, Indices places) {
    int each[LANES];
    Scalar found[LANES];
    STORE_LANES(places, 0, each);
    UNROLL
    for (int i = 0; i < LANES; ++i) found[i] = line[each[i]];
    return LOAD_LANES(0, found);
}

#if TAPS_DOWN > 0
#define FOR_TAPS_DOWN(tap, count) \
    UNROLL                        \
    for (int tap = 0; tap < TAPS_DOWN; ++tap)
#else
#define FOR_TAPS_DOWN(tap, count) for (int tap = 0; tap < count; ++tap)
#endif

// Adds GROUP taps, which share their loads. Their samples lie within `reach` of the lines' start.
INLINE void add_group(Lanes* sums, const Scalar* lines, Indices places, int reach, const Lanes* weights) {
    Lanes found[GROUP * CHANNELS];
    UNROLL
    for (int i = 0; i < GROUP * CHANNELS; ++i)
        found[i] = PICKED(lines + i % CHANNELS * LINE, places + i / CHANNELS);
#ifdef STRETCH
    for (int start = STRETCH; start < reach; start += STRETCH) {
        UNROLL
        for (int i = 0; i < GROUP * CHANNELS; ++i) {
            const Indices own = places + i / CHANNELS;
            found[i] = own >= start ? PICKED(lines + i % CHANNELS * LINE + start, own) : found[i];
        }
    }
#endif
    UNROLL
    for (int i = 0; i < GROUP * CHANNELS; ++i)
        sums[i % CHANNELS] = add_term(sums[i % CHANNELS], weights[i / CHANNELS], found[i]);
}

// Memory is read and written in bursts, which a CPU does not foresee. So the loops that only compute ask for
// the pixels that come next, once for each line of the cache.
#define PREFETCH_RUN(name, x, y, count) \
    for (int i = 0; i < (count); i += 64 / (CHANNELS * sizeof(Sample))) PREFETCH(name, (x) + i, y)

// `columns` has the first tap of each column. `across` has a vector of weights for each tap of each vector.
INLINE void weigh_lines(FUSED(src), int coming_row, const Scalar* lines, global const int* columns,
                        global const Scalar* across, int count, int taps, int reach, Total* row) {
    for (int x = 0; x < count; x += LANES) {
        PREFETCH_RUN(src, columns[x], coming_row, reach + taps - GROUP);
        const Indices places = HALVES ? 0 : LOAD_LANES(0, columns + x) - columns[x];
        Lanes sums[CHANNELS] = {0};
        for (int tap = 0; tap < (HAS_ONE_GROUP ? 1 : taps); tap += GROUP) {
            Lanes weights[GROUP];
            UNROLL
            for (int i = 0; i < GROUP; ++i) weights[i] = LOAD_LANES(tap + i, across + x * taps);
            add_group(sums, lines + columns[x] - columns[0] + tap, places, reach, weights);
        }
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) ((Totals*)(row + x * CHANNELS))[c] = TO_TOTALS(sums[c]);
    }
}

// `tile.x` is a multiple of LANES, to which the tables of the columns are padded.
KERNEL void resample_lines(FUSED(src), int2 from, IN(int, columns), IN(Scalar, across), IN(int, rows),
                           IN(Scalar, down), int2 taps, int reach, float gain, int2 tile, int2 size,
                           FUSED(dst)) {
    const int x0 = get_global_id(0) * tile.x, y0 = get_global_id(1) * tile.y;
    const int count = min(tile.x, size.x - x0), slot = CHANNELS * tile.x;
    if (TAPS_DOWN > 0) taps.y = TAPS_DOWN;
    Scalar lines[CHANNELS * LINE] __attribute__((aligned(64)));
    // Its last row is for the result.
    Total ring[RING] __attribute__((aligned(64)));
    Total* const totals = ring + taps.y * slot;
    const int padded = (count + LANES - 1) / LANES * LANES;
    global const int* own = SPAN(columns, x0, 0, padded);
    const int top = AT(rows, y0, 0);
    for (int y = y0, next = top; y < min(y0 + tile.y, size.y); ++y) {
        const int first = AT(rows, y, 0), following = AT(rows, min(y + 1, size.y - 1), 0);
        for (next = max(next, first); next < first + taps.y; ++next) {
            load_lines(PASS_FUSED(src), own[0], own[count - 1] + taps.x, from.x, source_of(next, from.y),
                       lines);
            const int coming_row = next + 1 < first + taps.y ? next + 1 : max(next + 1, following);
            weigh_lines(PASS_FUSED(src), coming_row, lines, own,
                        SPAN(across, x0 * taps.x, 0, padded * taps.x), count, taps.x, reach,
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
