// For each tile, the table that equalizes its histogram once what passes `limit` is shared among all LEVELS.
// `scale` is white over a tile's area.
KERNEL void clip_tables(IN(int, counts), int limit, float scale, OUT(Sample, tables)) {
    const int start = get_global_id(0) * LEVELS;
    int excess = 0, sum = 0;
    for (int i = 0; i < LEVELS; ++i) excess += max(AT(counts, start + i, 0) - limit, 0);
    const int rest = excess % LEVELS, gap = LEVELS / max(rest, 1);
    for (int i = 0; i < LEVELS; ++i) {
        sum += min(AT(counts, start + i, 0), limit) + excess / LEVELS + (i % gap == 0 && i / gap < rest);
        // Adding 1.5 * 2^23 rounds to even, and leaves the integer in the low bits.
        AT(tables, start + i, 0) = min(as_int(sum * scale + 0x1.8p23f) - as_int(0x1.8p23f), LEVELS - 1);
    }
}
