// Canny's hysteresis on a CPU. A work-item floods a tile of one run by ROWS rows in its registers.

KERNEL void pack_edges(IN(uint4, marks), int2 size, OUT(uint2, bits)) {
    PLACE((size.x + 31) / 32, size.y);
    const uint2 edges = packed(PASS(marks), size.x, x, y);
    AT(bits, x, y) = (uint2)(edges.x & ~edges.y, edges.y);
}

INLINE uint word_of(IN(uint, bits), int2 runs, int column, int row, int which) {
    return (uint)column < runs.x & (uint)row < runs.y ? AT(bits, 2 * column + which, row) : 0;
}

// Whether a place around a tile belongs to another: `side` counts its columns of tiles from the left.
#define IS_AROUND(r, side) ((side) != 1 || (r) < 0 || (r) == ROWS)
// Only the flood itself is unrolled, since unrolling the rest would take PoCL seconds to build.
#define FOR_PLACES_AROUND(r, side)          \
    ROLLED                                  \
    for (int r = -1; r <= ROWS; ++r) UNROLL \
    for (int side = 0; side < 3; ++side)    \
        if (IS_AROUND(r, side))

// Finds the weak edges that lead to a strong one. A work-item floods its own tile, then each that it spilled
// into. PoCL would compile an inlined copy for each of a kernel's entry points.
OUT_OF_LINE void flood_from(int tile, IN(uint, bits), int2 runs, OUT(int, state)) {
    const int links = runs.x * runs.y;
    int next = END;
    for (bool is_own = true;; is_own = false) {
        const int column = tile % runs.x, top = tile / runs.x * ROWS;
        uint weak[ROWS], got[ROWS + 4] = {0}, seeds[ROWS + 2][3], known[ROWS + 2][3];
        // A chain of tiles waits for memory at each link, so all loads go before the first use of any.
        FOR_PLACES_AROUND(r, side)
        seeds[r + 1][side] = word_of(PASS(bits), runs, column + side - 1, top + r, 0);
        ROLLED
        for (int r = 0; r < ROWS; ++r) weak[r] = word_of(PASS(bits), runs, column, top + r, 0);
        if (is_own) {
            ROLLED
            for (int r = -1; r <= ROWS; ++r) {
                const uint near = widened(word_of(PASS(bits), runs, column, top + r, 1)) |
                                  word_of(PASS(bits), runs, column - 1, top + r, 1) >> 31 |
                                  word_of(PASS(bits), runs, column + 1, top + r, 1) << 31;
                UNROLL
                for (int k = r - 1; k <= r + 1; ++k)
                    if (k >= 0 && k < ROWS) got[k + 2] |= near & weak[k];
            }
        } else {
            ROLLED
            for (int r = 0; r < ROWS; ++r)
                got[r + 2] = weak[r] ? atomic_or(STATE((top + r) * runs.x + column), 0) : 0;
        }
        for (uint grown = 1; grown != 0;) {
            UNROLL
            for (int r = 0; r < ROWS; ++r) got[r + 2] = along(got[r + 1] | got[r + 2], weak[r]);
            UNROLL
            for (int r = ROWS - 1; r >= 0; --r) got[r + 2] = along(got[r + 3] | got[r + 2], weak[r]);
            grown = 0;
            UNROLL
            for (int r = 0; r < ROWS; ++r)
                grown |= widened(got[r + 1] | got[r + 2] | got[r + 3]) & weak[r] & ~got[r + 2];
        }
        uint spills[3][3] = {{0}};
        FOR_PLACES_AROUND(r, side) {
            const uint near = got[r + 1] | got[r + 2] | got[r + 3];
            const uint offered = seeds[r + 1][side] &= side == 0   ? near << 31
                                                       : side == 1 ? widened(near)
                                                                   : near >> 31;
            known[r + 1][side] =
                offered ? atomic_or(STATE((top + r) * runs.x + column + side - 1), offered) : 0;
        }
        ROLLED
        for (int r = 0; r < ROWS; ++r)
            if (got[r + 2] != 0) atomic_or(STATE((top + r) * runs.x + column), got[r + 2]);
        FOR_PLACES_AROUND(r, side) {
            const int band = r < 0 ? 0 : r < ROWS ? 1 : 2;
            spills[band][side] |= seeds[r + 1][side] & ~known[r + 1][side];
        }
        // A tile that waits already will find its seeds, since it leaves its list before it reads them.
        ROLLED
        for (int i = 0; i < 9; ++i) {
            const int other = tile + (i / 3 - 1) * runs.x + i % 3 - 1;
            if (spills[i / 3][i % 3] != 0 && atomic_cmpxchg(STATE(links + other), 0, next) == 0)
                next = other + 1;
        }
        if (next == END) return;
        tile = next - 1;
        next = atomic_xchg(STATE(links + tile), 0);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    }
}

KERNEL void flood_edges(IN(uint, bits), int2 runs, OUT(int, state)) {
    const int tile = get_global_id(0);
    if (tile < runs.x * ((runs.y + ROWS - 1) / ROWS)) flood_from(tile, PASS(bits), runs, PASS(state));
}
