// A tile is 32 columns of ROWS rows, with a word for each row. `state` holds a word of reached edges for each
// word of `bits`, and then a link for each tile: those that wait for a work-item form a list that ends in
// END.
#define ROWS 16
#define END (-1)

INLINE uint word_of(Table bits, int column, int row, int which) {
    return (uint)column < bits.width / 2 & (uint)row < bits.height ? at(bits, 2 * column + which, row) : 0;
}

INLINE uint widened(uint word) {
    return word | word << 1 | word >> 1;
}

// The weak edges that touch `near`, and more of their runs: an addition carries to a run's upper end.
INLINE uint along(uint near, uint weak) {
    uint seeds = widened(near) & weak;
    seeds |= ((weak + seeds) ^ weak) & weak;
    seeds |= seeds >> 1 & weak;
    return seeds | (seeds >> 2 & weak & weak >> 1);
}

// Gives a row of another tile its seeds, and says which of them are new to it.
INLINE uint offer(Table bits, global int* state, int column, int row, uint near) {
    const uint seeds = near & word_of(bits, column, row, 0);
    return seeds & ~(seeds ? atomic_or(state + row * (bits.width / 2) + column, seeds) : 0);
}

/// Finds the weak edges that lead to a strong one. A work-item floods its own tile, then each that it spilled
/// into.
/// @internal
/// @size [bits, ceil(bits/16)]
/// @table bits type=uint
/// @param words
/// @reduce state by=writes bins=words
OP void flood_edges(Table bits, int words, Position p, int* state) {
    global int* const links = state + p.width * bits.height;
    int tile = p.y * p.width + p.x, next = END;
    for (bool is_own = true;; is_own = false) {
        const int column = tile % p.width, top = tile / p.width * ROWS;
        uint weak[ROWS], got[ROWS + 4] = {0};
        UNROLL
        for (int r = 0; r < ROWS; ++r) weak[r] = word_of(bits, column, top + r, 0);
        if (is_own) {
            UNROLL
            for (int r = -1; r <= ROWS; ++r) {
                const uint near = widened(word_of(bits, column, top + r, 1)) |
                                  word_of(bits, column - 1, top + r, 1) >> 31 |
                                  word_of(bits, column + 1, top + r, 1) << 31;
                UNROLL
                for (int k = r - 1; k <= r + 1; ++k)
                    if (k >= 0 && k < ROWS) got[k + 2] |= near & weak[k];
            }
        } else {
            UNROLL
            for (int r = 0; r < ROWS; ++r)
                got[r + 2] = weak[r] ? atomic_or(state + (top + r) * p.width + column, 0) : 0;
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
        UNROLL
        for (int r = -1; r <= ROWS; ++r) {
            const uint near = got[r + 1] | got[r + 2] | got[r + 3];
            const int band = r < 0 ? 0 : r < ROWS ? 1 : 2;
            spills[band][0] |= offer(bits, state, column - 1, top + r, near << 31);
            spills[band][2] |= offer(bits, state, column + 1, top + r, near >> 31);
            if (band != 1) spills[band][1] = offer(bits, state, column, top + r, widened(near));
            if (got[r + 2] != 0) atomic_or(state + (top + r) * p.width + column, got[r + 2]);
        }
        // A tile that waits already will find its seeds, since it leaves its list before it reads them.
        UNROLL
        for (int i = 0; i < 9; ++i) {
            const int other = tile + (i / 3 - 1) * p.width + i % 3 - 1;
            if (spills[i / 3][i % 3] != 0 && atomic_cmpxchg(links + other, 0, next) == 0) next = other + 1;
        }
        if (next == END) return;
        tile = next - 1;
        next = atomic_xchg(links + tile, 0);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    }
}
