// The place of a sample in `src` is the sum of three offsets: two for its row, as a quotient and a remainder,
// and one for its column. A negative column stands for the fill.
KERNEL void select_samples(FUSED(src), FUSED(dst), int2 size, int each, IN(int2, outer), IN(int2, inner),
                           int inner_count, IN(int2, columns), IN(Entry, fill)) {
    const Entry outside = AT(fill, 0, 0);
    FOR_OWN_RUNS(size, each) {
        const int2 row = AT(outer, (uint)y / inner_count, 0) + AT(inner, (uint)y % inner_count, 0);
        Entry entries[RUN];
        FOR_RUN(i) {
            global const int* const offset = (global const int*)SPAN(columns, first + i, 0, 1);
            const int x = row.x + (IS_IN_RUNS ? first + i : offset[0]),
                      from = row.y + (IS_IN_RUNS ? 0 : offset[1]);
            entries[i] = outside;
            if (!HAS_FILL || x >= 0) LOAD(src, x, from, entries + i);
        }
        FOR_RUN(i) STORE(dst, first + i, y, entries + i);
    }
}

// Copies an array into a part of another. Each block of `rows.x` of its rows goes into one of `rows.y`, at
// `corner`.
KERNEL void place_part(IN(Entry, src), OUT(Entry, dst), int2 size, int each, int2 rows, int2 corner) {
    FOR_OWN_RUNS(size, each) {
        global const Entry* const from = SPAN(src, first, y, count);
        global Entry* const to =
            SPAN(dst, corner.x + first, (uint)y / rows.x * rows.y + corner.y + (uint)y % rows.x, count);
        FOR_RUN(i) to[i] = from[i];
    }
}
