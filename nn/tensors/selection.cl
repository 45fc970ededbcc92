// The place of a sample in `src` is the sum of three offsets: two for its row, as a quotient and a remainder,
// and one for its column. A negative column stands for the fill.
INLINE void select_sample(FUSED(src), int2 row, IN(int2, columns), int column, Entry outside, Entry* entry) {
    global const int* const offset = (global const int*)SPAN(columns, column, 0, 1);
    const int x = row.x + (IS_IN_RUNS ? column : offset[0]), y = row.y + (IS_IN_RUNS ? 0 : offset[1]);
    *entry = outside;
    if (!HAS_FILL || x >= 0) LOAD(src, x, y, entry);
}

KERNEL void select_samples(FUSED(src), FUSED(dst), int2 size, int each, IN(int2, outer), IN(int2, inner),
                           int inner_count, IN(int2, columns), IN(Entry, fill)) {
    const Entry outside = AT(fill, 0, 0);
#if SHORT_ROW
    // A CPU would spend more on finding such a row than on moving it, so it counts the rows off.
    for (int y = get_global_id(0) * each, end = y + min(each, size.y - y); y < end;) {
        const int2 start = AT(outer, (uint)y / inner_count, 0);
        for (int within = (uint)y % inner_count; within < inner_count && y < end; ++within, ++y) {
            const int2 row = start + AT(inner, within, 0);
            Entry entries[SHORT_ROW];
            UNROLL
            for (int x = 0; x < SHORT_ROW; ++x)
                select_sample(PASS_FUSED(src), row, PASS(columns), x, outside, entries + x);
            UNROLL
            for (int x = 0; x < SHORT_ROW; ++x) STORE(dst, x, y, entries + x);
        }
    }
#else
    FOR_OWN_RUNS(size, each) {
        const int2 row = AT(outer, (uint)y / inner_count, 0) + AT(inner, (uint)y % inner_count, 0);
        Entry entries[RUN];
        FOR_RUN(i) select_sample(PASS_FUSED(src), row, PASS(columns), first + i, outside, entries + i);
        FOR_RUN(i) STORE(dst, first + i, y, entries + i);
    }
#endif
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
