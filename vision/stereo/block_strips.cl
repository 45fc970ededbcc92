// A CPU's way to match blocks, in vectors of sixteen. `left` and `right` come from slopes.cl.

INLINE ushort16 apart(uchar own, global const uchar* others) {
    const short16 difference = convert_short16(vload16(0, others)) - (short)own;
    return as_ushort16(max(difference, -difference));
}

// Adds one row's costs to those of each column, or takes them away.
INLINE void add_row(IN(uchar, left), IN(uchar, right), int first, int count, int row, bool leaves,
                    global ushort16* columns) {
    global const uchar* const own = SPAN(left, first + DISPARITIES - 1, row, count);
    global const uchar* const other = SPAN(right, first, row, count + DISPARITIES - 1);
    for (int x = 0; x < count; ++x) {
        UNROLL
        for (int i = 0; i < VECTORS; ++i) {
            const ushort16 costs = apart(own[x], other + x + LANES * i);
            columns[x * VECTORS + i] += leaves ? -costs : costs;
        }
    }
}

// A work-item walks down one strip of the matched pixels. Its row of `scratch` has a running sum of BLOCK
// rows for each column and disparity, and a block's costs are a running sum of those.
KERNEL void match_strips(IN(uchar, left), IN(uchar, right), int2 matched, int2 strip, IN(int, texture),
                         int least_texture, int uniqueness, OUT(ushort16, scratch), OUT(short, disparities)) {
    const int2 strips = (matched + strip - 1) / strip;
    PLACE(strips.x, strips.y);
    const int first = x * strip.x, top = y * strip.y, width = min(strip.x, matched.x - first),
              count = width + BLOCK - 1;
    global ushort16* const columns = SPAN(scratch, 0, y * strips.x + x, count * VECTORS);
    for (int i = 0; i < count * VECTORS; ++i) columns[i] = 0;
    for (int row = top; row < top + BLOCK - 1; ++row)
        add_row(PASS(left), PASS(right), first, count, row, false, columns);
    for (int row = top; row < min(top + strip.y, matched.y); ++row) {
        add_row(PASS(left), PASS(right), first, count, row + BLOCK - 1, false, columns);
        global const int* const textures = SPAN(texture, FIRST + first, row + RADIUS, width);
        global short* const results = SPAN(disparities, FIRST + first, row + RADIUS, width);
        Costs sums[VECTORS] = {0};
        for (int column = 0; column < count; ++column) {
            UNROLL
            for (int i = 0; i < VECTORS; ++i) sums[i] += convert_int16(columns[column * VECTORS + i]);
            const int start = column - (BLOCK - 1);
            if (start < 0) continue;
            if (textures[start] >= least_texture) results[start] = refined(sums, uniqueness);
            UNROLL
            for (int i = 0; i < VECTORS; ++i) sums[i] -= convert_int16(columns[start * VECTORS + i]);
        }
        add_row(PASS(left), PASS(right), first, count, row, true, columns);
    }
}
