// Canny's hysteresis on a GPU. A work-group floods a tile of WORDS runs by ROWS rows in local memory, and a
// work-item takes BAND rows of one run at a time.

// A plane holds a word for each run of a tile, and for those around it.
#define PITCH (WORDS + 2)
#define CELLS ((ROWS + 2) * PITCH)
#define SHARE(i, count) for (int i = get_local_id(0); i < (count); i += get_local_size(0))
// A chain of tiles waits for memory at each link, so a work-item takes its cells in batches, and loads a
// whole batch before it uses any of it. The `i` of the last may run past `count`.
#define SHARE_BATCHES(first, count, batch) \
    ROLLED for (int first = get_local_id(0); first < (count); first += (batch) * get_local_size(0))
#define FOR_BATCH(k, i, first, batch) \
    UNROLL                            \
    for (int k = 0, i = first; k < (batch); ++k, i += get_local_size(0))
#define OWN_CELLS (ROWS * WORDS)
// For a work-group of the planned size, one batch holds all the cells.
#define WIDE_BATCH (BAND + 2)

typedef struct {
    uint edges[CELLS], reached[2][CELLS];
    int last_growth[2], spills[9], next;
} Tile;

typedef struct {
    int x, y;
    // Which of the nine tiles has it, counted row by row.
    int owner;
    bool is_in_image;
} Run;
#define OWN 4

INLINE int tiles_across(int2 runs) {
    return (runs.x + WORDS - 1) / WORDS;
}

INLINE int2 corner_of(int index, int2 runs) {
    return (int2)(index % tiles_across(runs) * WORDS, index / tiles_across(runs) * ROWS);
}

INLINE Run run_at(int2 runs, int2 corner, uint cell) {
    const int column = cell % PITCH - 1, row = cell / PITCH - 1, x = corner.x + column, y = corner.y + row;
    const Run run = {x, y, OWN + 3 * ((row == ROWS) - (row < 0)) + (column == WORDS) - (column < 0),
                     (uint)x < runs.x & (uint)y < runs.y & cell < CELLS};
    return run;
}

// The cells of the tile itself, counted row by row. Past the last, it gives none.
INLINE uint own_cell(uint i) {
    return i < OWN_CELLS ? (i / WORDS + 1) * PITCH + i % WORDS + 1 : CELLS;
}

// A word of a plane, widened with its neighbours in the row.
INLINE uint widened_in(local const uint* word) {
    return widened(word[0]) | word[-1] >> 31 | word[1] << 31;
}

// Writes what the band reaches from `from` into `to`, and says whether that is more.
INLINE bool flood_band(local const uint* all_edges, local const uint* from, local uint* to) {
    uint near[BAND + 2], edges[BAND], got[BAND + 2] = {0}, gained = 0;
    UNROLL
    for (int r = 0; r < BAND + 2; ++r) near[r] = widened_in(from + (r - 1) * PITCH);
    UNROLL
    for (int r = 0; r < BAND; ++r) {
        edges[r] = all_edges[r * PITCH];
        got[r + 1] = (near[r] | near[r + 1] | near[r + 2]) & edges[r];
        gained |= got[r + 1] & ~from[r * PITCH];
    }
    if (gained != 0) {
        UNROLL
        for (int r = 0; r < BAND; ++r) got[r + 1] = along(got[r] | got[r + 1], edges[r]);
        UNROLL
        for (int r = BAND - 1; r >= 0; --r) got[r + 1] = along(got[r + 2] | got[r + 1], edges[r]);
    }
    UNROLL
    for (int r = 0; r < BAND; ++r) to[r * PITCH] = got[r + 1];
    return gained != 0;
}

// Says whether it has reached more. Both planes of reached edges start alike, and end alike.
INLINE bool flood(local Tile* tile) {
    SHARE(i, 2) tile->last_growth[i] = -1;
    barrier(CLK_LOCAL_MEM_FENCE);
    int turn = -1;
    do {
        const int from = ++turn & 1;
        SHARE(band, ROWS / BAND * WORDS) {
            const int cell = (band / WORDS * BAND + 1) * PITCH + band % WORDS + 1;
            if (flood_band(tile->edges + cell, tile->reached[from] + cell, tile->reached[!from] + cell))
                tile->last_growth[from] = turn;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (tile->last_growth[turn & 1] == turn);
    return turn > 0;
}

INLINE void start_cell(local Tile* tile, int cell, uint2 own) {
    if (cell >= CELLS) return;
    tile->edges[cell] = own.x;
    tile->reached[0][cell] = tile->reached[1][cell] = own.y;
}

KERNEL void flood_tiles(IN(uint4, marks), int width, int2 runs, local uint* room, OUT(uint2, bits),
                        OUT(int, state)) {
    local Tile* tile = (local Tile*)room;
    const int index = get_group_id(0);
    const int2 corner = corner_of(index, runs);
    SHARE(cell, CELLS) {
        if (run_at(runs, corner, cell).owner != OWN) start_cell(tile, cell, 0);
    }
    SHARE_BATCHES(first, OWN_CELLS, BAND) {
        uint2 own[BAND];
        FOR_BATCH(k, i, first, BAND) {
            const Run run = run_at(runs, corner, own_cell(i));
            const uint2 nearest =
                packed(PASS(marks), width, clamp(run.x, 0, runs.x - 1), min(run.y, runs.y - 1));
            own[k] = run.is_in_image ? nearest : 0;
        }
        FOR_BATCH(k, i, first, BAND) start_cell(tile, own_cell(i), own[k]);
    }
    flood(tile);
    SHARE(i, OWN_CELLS) {
        const int cell = own_cell(i);
        const Run run = run_at(runs, corner, cell);
        if (!run.is_in_image) continue;
        AT(bits, run.x, run.y) = (uint2)(tile->edges[cell], tile->reached[0][cell]);
        *STATE(run.y * runs.x + run.x) = 0;
    }
    if (get_local_id(0) == 0) *STATE(runs.x * runs.y + index) = 0;
}

// A load with no branch around it can start before the last has ended.
INLINE uint2 bits_at(IN(uint2, bits), Run run) {
    const uint2 found = AT(bits, run.is_in_image ? run.x : 0, run.is_in_image ? run.y : 0);
    return run.is_in_image ? found : 0;
}

// Adds what the tile has gained to `state`. The second plane keeps only what nobody had added before.
INLINE void publish(local Tile* tile, int2 corner, IN(uint2, bits), int2 runs, OUT(int, state)) {
    SHARE_BATCHES(first, CELLS, WIDE_BATCH) {
        uint gained[WIDE_BATCH], known[WIDE_BATCH];
        FOR_BATCH(k, cell, first, WIDE_BATCH) {
            const Run run = run_at(runs, corner, cell);
            const uint fresh = tile->reached[0][min(cell, CELLS - 1)] & ~bits_at(PASS(bits), run).y;
            gained[k] = run.is_in_image & run.owner == OWN ? fresh : 0;
        }
        FOR_BATCH(k, cell, first, WIDE_BATCH) {
            const Run run = run_at(runs, corner, cell);
            known[k] = gained[k] != 0 ? atomic_or(STATE(run.y * runs.x + run.x), gained[k]) : 0;
        }
        FOR_BATCH(k, cell, first, WIDE_BATCH) {
            if (cell < CELLS) tile->reached[1][cell] = gained[k] & ~known[k];
        }
    }
}

// Marks the tiles that have an edge, not yet reached, next to one that this tile has gained.
INLINE void find_spills(local Tile* tile, int2 corner, int2 runs) {
    SHARE(cell, CELLS) {
        const uint open = tile->edges[cell] & ~tile->reached[0][cell];
        const int owner = run_at(runs, corner, cell).owner;
        if (open == 0 | owner == OWN) continue;
        uint near = 0;
        UNROLL
        for (int r = -1; r <= 1; ++r) {
            // The plane's first and last columns hold zeros, so a read may run on into the next row.
            const int beside = cell + r * PITCH;
            if (beside > 0 & beside < CELLS - 1) near |= widened_in(tile->reached[1] + beside);
        }
        if ((near & open) != 0) tile->spills[owner] = 1;
    }
}

// A work-group floods its own tile from those around it, and then each that it has spilled into.
KERNEL void flood_across(IN(uint2, bits), int2 runs, local uint* room, OUT(int, state)) {
    local Tile* tile = (local Tile*)room;
    const int links = runs.x * runs.y;
    int index = get_group_id(0), waiting = END;
    bool is_own = true;
    do {
        const int2 corner = corner_of(index, runs);
        SHARE_BATCHES(first, CELLS, WIDE_BATCH) {
            uint2 own[WIDE_BATCH];
            uint later[WIDE_BATCH];
            FOR_BATCH(k, cell, first, WIDE_BATCH) own[k] = bits_at(PASS(bits), run_at(runs, corner, cell));
            FOR_BATCH(k, cell, first, WIDE_BATCH) {
                const Run run = run_at(runs, corner, cell);
                later[k] = !is_own & own[k].x != own[k].y ? atomic_or(STATE(run.y * runs.x + run.x), 0) : 0;
            }
            FOR_BATCH(k, cell, first, WIDE_BATCH) start_cell(tile, cell, own[k] | (uint2)(0, later[k]));
        }
        SHARE(i, 9) tile->spills[i] = 0;
        const bool has_grown = flood(tile);
        if (has_grown) publish(tile, corner, PASS(bits), runs, PASS(state));
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (has_grown) find_spills(tile, corner, runs);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0) {
            // A tile that waits already will find its seeds, since it leaves its list before it reads them.
            for (int i = 0; i < 9; ++i) {
                const int other = index + (i / 3 - 1) * tiles_across(runs) + i % 3 - 1;
                if (tile->spills[i] != 0 && atomic_cmpxchg(STATE(links + other), 0, waiting) == 0)
                    waiting = other + 1;
            }
            tile->next = waiting;
            if (waiting != END) waiting = atomic_xchg(STATE(links + waiting - 1), 0);
            mem_fence(CLK_GLOBAL_MEM_FENCE);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        index = tile->next - 1;
        is_own = false;
    } while (index != END - 1);
}
