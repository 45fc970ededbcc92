// As in windows.hpp.
#define WEIGHTED 0
#define MAX 1
#define ROW_OF_MAX 2
#define MEAN 4
#define MEAN_WITH_PADDING 5

// The taps along one axis that lie in the input or its padding. The last window may reach past both.
#define TAPS_WITH_PADDING(axis)                                                                   \
    min(patches.window.axis, (patches.input.axis + patches.after.axis - 1 + patches.before.axis - \
                              place.axis * patches.stride.axis) /                                 \
                                     patches.dilation.axis +                                      \
                                 1)

#if READS_HALVES
#define Weight ushort
#define WEIGHT_OF half_value
#else
#define Weight Entry
#define WEIGHT_OF
#endif

KERNEL void pool(FUSED(src), FUSED(dst), int2 size, int each, IN(Patches, table), IN(Weight, weights)) {
    const Patches patches = *table;
    FOR_OWN_RUNS(size, each) {
        const int4 place = place_in(patches.output, y);
        Entry totals[RUN];
        int rows[POOLING == ROW_OF_MAX ? RUN : 1], taps = 0;
        FOR_RUN(i) totals[i] = 0;
        int4 tap = 0;
        for (int t = 0; tap.z < patches.window.z; ++t, tap = next_tap(patches.window, tap)) {
            const int row = tapped_row(patches, place, tap);
            if (row < 0) continue;
            const bool is_first = taps++ == 0;
            FOR_RUN(i) {
                Entry entry;
                LOAD(src, first + i, row, &entry);
                const bool wins = is_first | entry > totals[i];
#if POOLING == ROW_OF_MAX
                rows[i] = wins ? row : rows[i];
#endif
                totals[i] = POOLING == WEIGHTED ? totals[i] + entry * WEIGHT_OF(AT(weights, first + i, t))
                            : POOLING == MAX || POOLING == ROW_OF_MAX ? (wins ? entry : totals[i])
                                                                      : totals[i] + entry;
            }
        }
        const int divisor =
            POOLING == MEAN ? taps : TAPS_WITH_PADDING(x) * TAPS_WITH_PADDING(y) * TAPS_WITH_PADDING(z);
        FOR_RUN(i) {
#if POOLING == ROW_OF_MAX
            int result = taps > 0 ? rows[i] : -1;
#else
            Entry result = POOLING == MEAN || POOLING == MEAN_WITH_PADDING ? totals[i] / divisor : totals[i];
#endif
            STORE(dst, first + i, y, &result);
        }
    }
}
