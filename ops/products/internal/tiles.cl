// A matrix product on a GPU. A work-group of DOWN by ACROSS work-items keeps DEPTH steps of a block's
// operands in local memory, and each work-item sums ROWS by COLUMNS entries in registers. The next steps are
// fetched meanwhile, and go into a second buffer, so one barrier a turn is enough.

// The padding spreads the stores of one row's steps over the banks.
#define PITCH(is_left) (SIDE(is_left) + 4)
typedef VECTOR_OF(Scalar, 4) Quad;

INLINE void share(bool is_left, const uint* fetched, SHARED Scalar* steps) {
    UNROLL_FULLY
    for (int n = 0; n < FETCHES(is_left); ++n) {
        if (!HAS_FETCH(is_left, n)) continue;
        const int2 place = fetched_place(is_left, n);
        const uint* const words = fetched + n * RUN_WORDS;
        const Quad run =
            (Quad)(entry_in(words, 0), entry_in(words, 1), entry_in(words, 2), entry_in(words, 3));
        SHARED Scalar* const first = steps + place.y * PITCH(is_left) + place.x;
        if (IS_DEPTH_ACROSS(is_left)) {
            first[0] = run.x, first[PITCH(is_left)] = run.y;
            first[2 * PITCH(is_left)] = run.z, first[3 * PITCH(is_left)] = run.w;
        } else {
            *(SHARED Quad*)first = run;
        }
    }
}

// A work-item's rows and columns come in fours, so that it reads each four at once and its neighbour the
// next.
INLINE int own_place(int count, int items, int item, int i) {
    return count < 4 ? item * count + i : (i / 4 * items + item) * 4 + i % 4;
}

INLINE void read_step(SHARED const Scalar* step, int count, int items, int item, Scalar* entries) {
    if (count < 4) entries[0] = step[item];
    UNROLL_FULLY
    for (int i = 0; i + 3 < count; i += 4) {
        const Quad four = *(SHARED const Quad*)(step + own_place(count, items, item, i));
        entries[i] = four.x, entries[i + 1] = four.y, entries[i + 2] = four.z, entries[i + 3] = four.w;
    }
}

KERNEL void multiply(FUSED(left), FUSED(right), WORKSPACE(workspace), int2 size, int depth, IN(int4, starts),
                     int2 side, int part_depth, int blocks, TARGET) {
    const int down = get_local_id(0) / ACROSS, across = get_local_id(0) % ACROSS;
    FOR_OWN_TILES(index, blocks) {
        const Block block =
            block_of(index, size, depth, PASS(starts), (int2)(SIDE(false), SIDE(true)), part_depth);
        Cursor cursor = first_cursor(block);
        uint next_left[FETCHES(true) * RUN_WORDS], next_right[FETCHES(false) * RUN_WORDS];
        Scalar sums[ROWS * COLUMNS] = {0};
        fetch(PASS_FUSED(left), PASS_FUSED(right), true, block, cursor, block.first_depth, next_left);
        fetch(PASS_FUSED(left), PASS_FUSED(right), false, block, cursor, block.first_depth, next_right);
        for (int k = block.first_depth, turn = 0; k < block.end_depth; k += DEPTH, turn ^= 1) {
            SHARED Scalar* const left_steps =
                (SHARED Scalar*)OWN_WORKSPACE(workspace) + turn * DEPTH * (PITCH(true) + PITCH(false));
            SHARED Scalar* const right_steps = left_steps + DEPTH * PITCH(true);
            trim(true, block, cursor, k, next_left);
            trim(false, block, cursor, k, next_right);
            share(true, next_left, left_steps);
            share(false, next_right, right_steps);
            SYNC;
            advance(&cursor, block.product);
            fetch(PASS_FUSED(left), PASS_FUSED(right), true, block, cursor, k + DEPTH, next_left);
            fetch(PASS_FUSED(left), PASS_FUSED(right), false, block, cursor, k + DEPTH, next_right);
            UNROLL
            for (int step = 0; step < DEPTH; ++step) {
                Scalar a[ROWS], b[COLUMNS];
                read_step(left_steps + step * PITCH(true), ROWS, DOWN, down, a);
                read_step(right_steps + step * PITCH(false), COLUMNS, ACROSS, across, b);
                UNROLL
                for (int e = 0; e < ROWS * COLUMNS; ++e)
                    sums[e] = add_product(sums[e], a[e / COLUMNS], b[e % COLUMNS]);
            }
        }
        UNROLL
        for (int e = 0; e < ROWS * COLUMNS; e += RUN) {
            finish_run(PASS_TARGET, block, block.row + own_place(ROWS, DOWN, down, e / COLUMNS),
                       block.column + own_place(COLUMNS, ACROSS, across, e % COLUMNS), sums + e);
        }
        SYNC;
    }
}
