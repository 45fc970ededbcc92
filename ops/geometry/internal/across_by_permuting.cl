// Weighs a row for resample_lines.cl, from a line for each channel.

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

INLINE void weigh_across(FUSED(src), int width, int y, int coming_row, global const int* columns,
                         global const Scalar* across, int count, int taps, int reach, Total* row) {
    Scalar lines[CHANNELS * LINE] __attribute__((aligned(64)));
    load_lines(PASS_FUSED(src), columns[0], columns[count - 1] + taps, width, y, lines);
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
