// A product with one row on a CPU. Each entry of the right operand is used once, so it is multiplied as it is
// loaded, and nothing is packed.

#define RUN 512
typedef VECTOR_OF(Sum, LANES) Sums;

#define ENTRY(is_left, x, y) \
    (Sum) stored_entry(PASS_FUSED(left), PASS_FUSED(right), is_left, block.product, x, y)
#define LEFT_ENTRY(k) ENTRY(true, LEFT_DEPTH_ACROSS ? (k) : 0, LEFT_DEPTH_ACROSS ? 0 : (k))

// Each entry is the product of two rows. Each lane of a run keeps a sum of its own, and those are added at
// the end.
INLINE Sum product_of_rows(FUSED(left), FUSED(right), Block block, SHARED const Sum* row, int column) {
    const int vectors = (min(RUN, block.end_depth - block.first_depth) - 1) / LANES + 1;
    Sums sums[RUN / LANES];
    for (int v = 0; v < vectors; ++v) sums[v] = 0;
    for (int k = block.first_depth; k < block.end_depth; k += RUN) {
        const int steps = min(RUN, block.end_depth - k);
        IN_LANES(LANES)
        for (int i = 0; i < steps; ++i)
            ((Sum*)sums)[i] += row[k - block.first_depth + i] * ENTRY(false, k + i, column);
    }
    for (int v = 1; v < vectors; ++v) sums[0] += sums[v];
    UNROLL_FULLY
    for (int apart = LANES / 2; apart > 0; apart /= 2) {
        UNROLL_FULLY
        for (int i = 0; i < apart; ++i) ((Sum*)sums)[i] += ((Sum*)sums)[i + apart];
    }
    return *(Sum*)sums;
}

// Adds `count` rows of the right operand, from the kth on, each times its entry of the left one.
INLINE void add_rows(FUSED(left), FUSED(right), Block block, int k, int count, int columns, Sum* sums) {
    Sum weights[4];
    UNROLL_FULLY
    for (int i = 0; i < count; ++i) weights[i] = LEFT_ENTRY(k + i);
    IN_LANES(LANES)
    for (int j = 0; j < columns; ++j) {
        Sum sum = sums[j];
        UNROLL_FULLY
        for (int i = 0; i < count; ++i) sum += weights[i] * ENTRY(false, block.column + j, k + i);
        sums[j] = sum;
    }
}

KERNEL void multiply(FUSED(left), FUSED(right), WORKSPACE(workspace), int2 size, int depth, IN(int4, starts),
                     int2 side, int part_depth, int blocks, TARGET) {
    FOR_OWN_TILES(index, blocks) {
        const Block block = block_of(index, size, depth, PASS(starts), side, part_depth);
        const int columns = min(side.x, size.x - block.column);
        Sum sums[WIDEST_BLOCK];
#if RIGHT_DEPTH_ACROSS
        SHARED Sum* const row = (SHARED Sum*)OWN_WORKSPACE(workspace);
        for (int k = block.first_depth; k < block.end_depth; ++k) row[k - block.first_depth] = LEFT_ENTRY(k);
        for (int j = 0; j < columns; ++j)
            sums[j] = product_of_rows(PASS_FUSED(left), PASS_FUSED(right), block, row, block.column + j);
#else
        for (int j = 0; j < columns; ++j) sums[j] = 0;
        int k = block.first_depth;
        for (; k + 4 <= block.end_depth; k += 4)
            add_rows(PASS_FUSED(left), PASS_FUSED(right), block, k, 4, columns, sums);
        for (; k < block.end_depth; ++k)
            add_rows(PASS_FUSED(left), PASS_FUSED(right), block, k, 1, columns, sums);
#endif
        for (int j = 0; j < columns; ++j) FINISH_ENTRY(block, 0, block.column + j, sums[j]);
    }
}
