/// For each tile, the table that equalizes its histogram once what passes `limit` is shared among all levels.
/// @internal
/// @types T = u8 u16
/// @size [1, tiles]
/// @table counts type=int
/// @param tiles
/// @param limit
/// @param scale  White over a tile's area.
/// @param type binds=T
/// @reduce tables by=writes bins=counts
OP void clipped_tables(Table counts, int tiles, int limit, float scale, Position p, T* tables) {
    const int levels = WHITE + 1, start = p.y * levels;
    int excess = 0, sum = 0;
    for (int i = 0; i < levels; ++i) excess += max(at(counts, start + i) - limit, 0);
    const int rest = excess % levels, gap = levels / max(rest, 1);
    for (int i = 0; i < levels; ++i) {
        sum += min(at(counts, start + i), limit) + excess / levels + (i % gap == 0 && i / gap < rest);
        tables[start + i] = narrow(sum * scale);
    }
}
