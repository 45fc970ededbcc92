// `left` and `right` come from slopes.cl.
#define RADIUS (BLOCK / 2)
#define EIGHTS (DISPARITIES / 8)
// The first column at which a block fits at every disparity.
#define FIRST (DISPARITIES - 1 + RADIUS)
#define ROWS 16

// The costs of one row of a block, for eight disparities, from the largest down. `band` is the columns and
// rows that are matched, and `top` the first row that their blocks cover.
KERNEL void row_costs(IN(uchar, left), IN(uchar, right), int2 band, int top, OUT(ushort8, costs)) {
    PLACE(band.x, (band.y + BLOCK - 1) * EIGHTS);
    global const uchar* const own = SPAN(left, x + DISPARITIES - 1, top + y / EIGHTS, BLOCK);
    global const uchar* const other = SPAN(right, x + y % EIGHTS * 8, top + y / EIGHTS, BLOCK + 7);
    uint8 sums = 0;
    int8 near = (int8)(0, convert_int4(vload4(0, other)), convert_int3(vload3(0, other + 4)));
#pragma unroll 32
    for (int i = 0; i < BLOCK; ++i) {
        near = (int8)(near.s1234, near.s567, other[i + 7]);
        sums += abs_diff(near, (int8)own[i]);
    }
    AT(costs, x, y) = convert_ushort8(sums);
}

INLINE int least_of(int8 v) {
    const int4 four = min(v.lo, v.hi);
    return min(min(four.x, four.y), min(four.z, four.w));
}

INLINE int refined(const int8* sums, int uniqueness) {
    const int8 lanes = (int8)(0, 1, 2, 3, 4, 5, 6, 7);
    int8 keys = INT_MAX;
    UNROLL
    for (int i = 0; i < EIGHTS; ++i) keys = min(keys, sums[i] * 512 + lanes + 8 * i);
    const int best = least_of(keys) % 512, cost = least_of(keys) / 512;
    const int before = best > 0 ? best - 1 : 1, after = best < DISPARITIES - 1 ? best + 1 : best - 1;
    int8 rivals = INT_MAX, befores = INT_MAX, afters = INT_MAX;
    UNROLL
    for (int i = 0; i < EIGHTS; ++i) {
        const int8 index = lanes + 8 * i;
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

// A work-item walks down ROWS rows, with a running sum for each disparity.
KERNEL void choose(IN(ushort8, costs), int2 band, int top, IN(int, texture), int least_texture,
                   int uniqueness, OUT(short, disparities)) {
    PLACE(band.x, (band.y + ROWS - 1) / ROWS);
    int8 sums[EIGHTS] = {0};
    for (int row = y * ROWS; row < min(y * ROWS + ROWS, band.y) + BLOCK - 1; ++row) {
        UNROLL
        for (int i = 0; i < EIGHTS; ++i) sums[i] += convert_int8(AT(costs, x, row * EIGHTS + i));
        const int first = row - (BLOCK - 1);
        if (first < y * ROWS) continue;
        if (AT(texture, FIRST + x, top + first + RADIUS) >= least_texture)
            AT(disparities, FIRST + x, top + first + RADIUS) = refined(sums, uniqueness);
        UNROLL
        for (int i = 0; i < EIGHTS; ++i) sums[i] -= convert_int8(AT(costs, x, first * EIGHTS + i));
    }
}

KERNEL void clear(int2 size, OUT(short, disparities)) {
    PLACE(size.x, size.y);
    AT(disparities, x, y) = -16;
}
