// The sum of the numbers of all work-items, and of those before this one.
INLINE int2 sums_in_group(int number, local int* numbers) {
    const int own = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    numbers[own] = number;
    barrier(CLK_LOCAL_MEM_FENCE);
    int all = 0, before = 0;
    for (int i = 0; i < get_local_size(0); ++i) all += numbers[i], before += i < own ? numbers[i] : 0;
    return (int2)(all, before);
}

// Tables of bytes lie four to a word, so that a pixel needs one read. Each cell between the centres of four
// tiles has such words for its corners. Past the grid, the nearest tile stands in.
INLINE void store_entry(OUT(Sample, tables), int2 grid, int tile, int level, Sample entry) {
    if (sizeof(Sample) > 1) {
        AT(tables, tile * LEVELS + level, 0) = entry;
        return;
    }
    const int x = tile % grid.x, y = tile / grid.x;
    UNROLL
    for (int i = 0; i < 16; ++i) {
        const int column = x + i / 4 % 2, row = y + i / 8, corner = i % 4;
        if (clamp(column - 1 + corner % 2, 0, grid.x - 1) == x &&
            clamp(row - 1 + corner / 2, 0, grid.y - 1) == y)
            AT(tables, ((row * (grid.x + 1) + column) * LEVELS + level) * 4 + corner, 0) = entry;
    }
}

// For each tile, the table that equalizes its histogram once what passes `limit` is shared among all LEVELS.
// `scale` is white over a tile's area. A work-group takes a tile, and each work-item a run of its levels.
KERNEL void clip_tables(IN(int, counts), int2 grid, int limit, float scale, local int* numbers,
                        OUT(Sample, tables)) {
    const int tile = get_global_id(0) / get_local_size(0), start = tile * LEVELS;
    const int first = get_local_id(0) * LEVELS / get_local_size(0),
              end = (get_local_id(0) + 1) * LEVELS / get_local_size(0);
    int over = 0, kept = 0;
    for (int i = first; i < end; ++i)
        over += max(AT(counts, start + i, 0) - limit, 0), kept += min(AT(counts, start + i, 0), limit);
    const int excess = sums_in_group(over, numbers).x, rest = excess % LEVELS, gap = LEVELS / max(rest, 1);
    int sum = sums_in_group(kept, numbers).y;
    for (int i = first; i < end; ++i) {
        sum += min(AT(counts, start + i, 0), limit);
        // What does not divide evenly goes to one level in every `gap`.
        const int total = sum + (i + 1) * (excess / LEVELS) + min(i / gap + 1, rest);
        // Adding 1.5 * 2^23 rounds to even, and leaves the integer in the low bits.
        store_entry(PASS(tables), grid, tile, i,
                    min(as_int(total * scale + 0x1.8p23f) - as_int(0x1.8p23f), LEVELS - 1));
    }
}
