// What both ways to match blocks share. A pixel's costs are VECTORS of Costs, from the largest disparity
// down.
#define RADIUS (BLOCK / 2)
#define VECTORS (DISPARITIES / LANES)
// The first column at which a block fits at every disparity.
#define FIRST (DISPARITIES - 1 + RADIUS)

#if LANES == 16
typedef int16 Costs;
#define EACH_LANE (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#else
typedef int8 Costs;
#define EACH_LANE (int8)(0, 1, 2, 3, 4, 5, 6, 7)
#endif

INLINE int least_of(Costs all) {
#if LANES == 16
    const int8 eight = min(all.lo, all.hi);
#else
    const int8 eight = all;
#endif
    const int4 four = min(eight.lo, eight.hi);
    return min(min(four.x, four.y), min(four.z, four.w));
}

INLINE int refined(const Costs* sums, int uniqueness) {
    Costs keys = INT_MAX;
    UNROLL
    for (int i = 0; i < VECTORS; ++i) keys = min(keys, sums[i] * 512 + EACH_LANE + LANES * i);
    const int best = least_of(keys) % 512, cost = least_of(keys) / 512;
    const int before = best > 0 ? best - 1 : 1, after = best < DISPARITIES - 1 ? best + 1 : best - 1;
    Costs rivals = INT_MAX, befores = INT_MAX, afters = INT_MAX;
    UNROLL
    for (int i = 0; i < VECTORS; ++i) {
        const Costs index = EACH_LANE + LANES * i;
        rivals = select(rivals, min(rivals, sums[i]), index < best - 1 | index > best + 1);
        befores = select(befores, sums[i], index == before);
        afters = select(afters, sums[i], index == after);
    }
    if (uniqueness > 0 && least_of(rivals) <= cost + cost * uniqueness / 100) return -16;
    // The tip of a V through the three costs.
    const int rise = 2 * (max(least_of(befores), least_of(afters)) - cost);
    return ((DISPARITIES - 1 - best) * 256 +
            (rise != 0 ? (least_of(afters) - least_of(befores)) * 256 / rise : 0) + 15) >>
           4;
}

KERNEL void clear(int2 size, OUT(short, disparities)) {
    PLACE(size.x, size.y);
    AT(disparities, x, y) = -16;
}
