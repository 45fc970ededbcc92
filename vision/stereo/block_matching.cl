// A GPU's way to match blocks, in vectors of eight. `left` and `right` come from slopes.cl.
#define ROWS 16

// The costs of one row of a block, for eight disparities, from the largest down. `band` is the columns and
// rows that are matched, and `top` the first row that their blocks cover.
KERNEL void row_costs(IN(uchar, left), IN(uchar, right), int2 band, int top, OUT(ushort8, costs)) {
    PLACE(band.x, (band.y + BLOCK - 1) * VECTORS);
    global const uchar* const own = SPAN(left, x + DISPARITIES - 1, top + y / VECTORS, BLOCK);
    global const uchar* const other = SPAN(right, x + y % VECTORS * 8, top + y / VECTORS, BLOCK + 7);
    uint8 sums = 0;
    int8 near = (int8)(0, convert_int4(vload4(0, other)), convert_int3(vload3(0, other + 4)));
#pragma unroll 32
    for (int i = 0; i < BLOCK; ++i) {
        near = (int8)(near.s1234, near.s567, other[i + 7]);
        sums += abs_diff(near, (int8)own[i]);
    }
    AT(costs, x, y) = convert_ushort8(sums);
}

// A work-item walks down ROWS rows, with a running sum for each disparity.
KERNEL void choose(IN(ushort8, costs), int2 band, int top, IN(int, texture), int least_texture,
                   int uniqueness, OUT(short, disparities)) {
    PLACE(band.x, (band.y + ROWS - 1) / ROWS);
    int8 sums[VECTORS] = {0};
    for (int row = y * ROWS; row < min(y * ROWS + ROWS, band.y) + BLOCK - 1; ++row) {
        UNROLL
        for (int i = 0; i < VECTORS; ++i) sums[i] += convert_int8(AT(costs, x, row * VECTORS + i));
        const int first = row - (BLOCK - 1);
        if (first < y * ROWS) continue;
        if (AT(texture, FIRST + x, top + first + RADIUS) >= least_texture)
            AT(disparities, FIRST + x, top + first + RADIUS) = refined(sums, uniqueness);
        UNROLL
        for (int i = 0; i < VECTORS; ++i) sums[i] -= convert_int8(AT(costs, x, first * VECTORS + i));
    }
}
