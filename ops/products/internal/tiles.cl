// A matrix product on a GPU. A work-group of DOWN by ACROSS work-items keeps DEPTH steps of a block's
// operands in local memory, and each work-item sums ROWS by COLUMNS entries in registers. The next steps are
// fetched meanwhile, and go into a second buffer, so one barrier a turn is enough.

#define ITEMS (DOWN * ACROSS)
#define SIDE(is_left) ((is_left) ? DOWN * ROWS : ACROSS * COLUMNS)
// The padding spreads the stores of one row's steps over the banks.
#define PITCH(is_left) (SIDE(is_left) + 4)
#define FETCHES(is_left) (SIDE(is_left) * DEPTH / ITEMS)
typedef VECTOR_OF(Scalar, 4) Quad;

// The row or column in the block, and the step, of a work-item's nth fetch. Neighbours fetch neighbours in
// memory.
INLINE int2 fetched_place(bool is_left, int n) {
    const uint item = get_local_id(0);
    if (IS_DEPTH_ACROSS(is_left)) return (int2)(item / DEPTH + n * (ITEMS / DEPTH), item % DEPTH);
    return (int2)((item + n * ITEMS) % SIDE(is_left), (item + n * ITEMS) / SIDE(is_left));
}

// Past the last row or column it repeats that one, whose sums are never stored.
INLINE void fetch(FUSED(left), FUSED(right), bool is_left, Block block, int first_depth, Scalar* fetched) {
    UNROLL_FULLY
    for (int n = 0; n < FETCHES(is_left); ++n) {
        const int2 place = fetched_place(is_left, n);
        const int outer = is_left ? min(block.row + place.x, block.product.m - 1)
                                  : min(block.column + place.x, block.product.n - 1);
        const int k = first_depth + place.y;
        const int2 at = IS_DEPTH_ACROSS(is_left) ? (int2)(k, outer) : (int2)(outer, k);
        fetched[n] = k < block.end_depth ? stored_entry(PASS_FUSED(left), PASS_FUSED(right), is_left,
                                                        block.product, at.x, at.y)
                                         : 0;
    }
}

INLINE void share(bool is_left, const Scalar* fetched, SHARED Scalar* steps) {
    UNROLL_FULLY
    for (int n = 0; n < FETCHES(is_left); ++n) {
        const int2 place = fetched_place(is_left, n);
        steps[place.y * PITCH(is_left) + place.x] = fetched[n];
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
        Scalar next_left[FETCHES(true)], next_right[FETCHES(false)], sums[ROWS][COLUMNS] = {{0}};
        fetch(PASS_FUSED(left), PASS_FUSED(right), true, block, block.first_depth, next_left);
        fetch(PASS_FUSED(left), PASS_FUSED(right), false, block, block.first_depth, next_right);
        for (int k = block.first_depth, turn = 0; k < block.end_depth; k += DEPTH, turn ^= 1) {
            SHARED Scalar* const left_steps =
                (SHARED Scalar*)OWN_WORKSPACE(workspace) + turn * DEPTH * (PITCH(true) + PITCH(false));
            SHARED Scalar* const right_steps = left_steps + DEPTH * PITCH(true);
            share(true, next_left, left_steps);
            share(false, next_right, right_steps);
            SYNC;
            fetch(PASS_FUSED(left), PASS_FUSED(right), true, block, k + DEPTH, next_left);
            fetch(PASS_FUSED(left), PASS_FUSED(right), false, block, k + DEPTH, next_right);
            UNROLL
            for (int step = 0; step < DEPTH; ++step) {
                Scalar a[ROWS], b[COLUMNS];
                read_step(left_steps + step * PITCH(true), ROWS, DOWN, down, a);
                read_step(right_steps + step * PITCH(false), COLUMNS, ACROSS, across, b);
                UNROLL
                for (int e = 0; e < ROWS * COLUMNS; ++e) {
                    Scalar* const sum = &sums[e / COLUMNS][e % COLUMNS];
#if IS_WHOLE
                    *sum += a[e / COLUMNS] * b[e % COLUMNS];
#else
                    *sum = multiply_add(a[e / COLUMNS], b[e % COLUMNS], *sum);
#endif
                }
            }
        }
        UNROLL
        for (int e = 0; e < ROWS * COLUMNS; ++e) {
            const int i = block.row + own_place(ROWS, DOWN, down, e / COLUMNS);
            const int j = block.column + own_place(COLUMNS, ACROSS, across, e % COLUMNS);
            if (i < size.y && j < size.x) FINISH_ENTRY(block, i, j, sums[e / COLUMNS][e % COLUMNS]);
        }
        SYNC;
    }
}
