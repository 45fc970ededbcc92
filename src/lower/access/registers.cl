// For schedules that keep their tiles in a GPU's registers.

// Starts to bring memory into the cache. NVIDIA's `prefetch` does nothing.
INLINE void prefetch_bytes(const global uchar* bytes) {
#ifdef __NV_CL_C_VERSION
    asm volatile("prefetch.global.L2 [%0];" : : "l"(bytes));
#else
    prefetch(bytes, 1);
#endif
}

// The corner of a work-item's tile. The columns of tiles that have a border pass to run come first, one after
// the other: they take longer, and would hold up the work-items that run in step with them. The last row of
// tiles has a border too, so the rest go from the bottom up.
INLINE int2 place_edges_first(uint item, uint items, uint width, uint reach, int rows) {
    const uint tiles = (width - 1) / TILE + 1, tiles_down = items / tiles;
    const uint left = min((reach + TILE - 1) / TILE, tiles);
    const uint inner = reach == 0 ? tiles : max((max(width, reach) - reach) / TILE, left) - left;
    const uint at_edges = (tiles - inner) * tiles_down;
    if (item >= at_edges)
        return (int2)((left + (item - at_edges) % inner) * TILE,
                      (tiles_down - 1 - (item - at_edges) / inner) * rows);
    const uint column = item / tiles_down;
    return (int2)((column < left ? column : column + inner) * TILE, item % tiles_down * rows);
}
