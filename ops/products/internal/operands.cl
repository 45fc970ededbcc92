// The operands and the result of a batch of matrix products. Each is one array, with its matrices one below
// the other. The left operand has an entry for each row i and depth k, and the right one for each column j
// and depth k.

typedef struct {
    // The rows, the columns and the depth of each product.
    int m, n, k;
    // The first row of this product's matrix in the left operand, the right one, the addend and the result.
    // For a convolution, the first and the last are the first columns of the group's channels.
    int4 starts;
#if CONVOLVES
    Patches patches;
#endif
} Product;

// The table of starts begins with the patches of a convolution.
#define STARTS_OF(matrix) AT(starts, (matrix) + CONVOLVES * (int)(sizeof(Patches) / sizeof(int4)), 0)

// The part of one product that a work-group computes.
typedef struct {
    Product product;
    int row, column, first_depth, end_depth;
    // Its first row among the partial sums, if the depth is split.
    int part_row;
} Block;

#if HAS_ADDEND
#define RESULT FUSED(result), IN(Sum, weights), int2 addend_steps, FUSED(addend)
#define PASS_RESULT PASS_FUSED(result), PASS(weights), addend_steps, PASS_FUSED(addend)
#else
#define RESULT FUSED(result), IN(Sum, weights)
#define PASS_RESULT PASS_FUSED(result), PASS(weights)
#endif

// `index` goes down the blocks of a product, then across them, then through the parts of its depth and the
// batch.
INLINE Block block_of(int index, int2 size, int depth, IN(int4, starts), int2 side, int part_depth) {
    const int2 blocks = (size - 1) / side + 1;
    const int parts = (depth - 1) / part_depth + 1, part = index / (blocks.x * blocks.y);
    Block block;
    block.product.m = size.y;
    block.product.n = size.x;
    block.product.k = depth;
    block.product.starts = STARTS_OF(part / parts);
#if CONVOLVES
    Patches patches = *(global const Patches*)starts;
    // Most windows have two axes, and the compiler then drops the third.
    if (IS_FLAT)
        patches.input.z = patches.output.z = patches.window.z = patches.stride.z = 1, patches.before.z = 0;
    block.product.patches = patches;
#endif
    block.row = index % blocks.y * side.y;
    block.column = index / blocks.y % blocks.x * side.x;
    block.first_depth = part % parts * part_depth;
    block.end_depth = block.first_depth + min(part_depth, depth - block.first_depth);
    block.part_row = part * size.y;
    return block;
}

#define IS_DEPTH_ACROSS(is_left) ((is_left) ? LEFT_DEPTH_ACROSS : RIGHT_DEPTH_ACROSS)

// The entry at (x, y) of an operand's matrix, as it lies in memory.
INLINE Scalar stored_entry(FUSED(left), FUSED(right), bool is_left, Product product, int x, int y) {
    Entry entry;
    if (is_left) {
#if CONVOLVES
        const Patches patches = product.patches;
        const int tap = (uint)x / patches.input.w;
        const int row = tapped_row(patches, place_in(patches.output, y), place_in(patches.window, tap));
        if (row < 0) return 0;
        LOAD(left, product.starts.x + x - tap * patches.input.w, row, &entry);
#else
        LOAD(left, x, product.starts.x + y, &entry);
#endif
    } else {
        LOAD(right, x, product.starts.y + y, &entry);
    }
    return entry;
}

// A product with few columns is computed as its transpose.
INLINE void store_entry(RESULT, Product product, int i, int j, Sum sum) {
    const int x = CONVOLVES ? product.starts.w + j : IS_TRANSPOSED ? i : j, y = IS_TRANSPOSED ? j : i;
    sum *= AT(weights, 0, 0);
#if HAS_ADDEND
    Sum term;
    LOAD(addend, x * addend_steps.x, product.starts.z + y * addend_steps.y, &term);
    sum += AT(weights, 1, 0) * term;
#endif
    STORE(result, x, CONVOLVES ? y : product.starts.w + y, &sum);
}

#if SPLITS_DEPTH
#define TARGET OUT(Sum, partial_sums)
#define PASS_TARGET PASS(partial_sums)
#define FINISH_ENTRY(block, i, j, sum) (AT(partial_sums, j, block.part_row + (i)) = (sum))
#else
#define TARGET RESULT
#define PASS_TARGET PASS_RESULT
#define FINISH_ENTRY(block, i, j, sum) store_entry(PASS_RESULT, block.product, i, j, sum)
#endif

// The parts are added in order, so the result is the same every time.
KERNEL void add_parts(IN(Sum, partial_sums), int2 size, int matrices, int parts, IN(int4, starts), RESULT) {
    PLACE(size.x, size.y * matrices);
    const int matrix = y / size.y, i = y % size.y;
    const Product product = {size.y, size.x, 0, STARTS_OF(matrix)};
    Sum sum = 0;
    _Pragma("unroll 4") for (int part = 0; part < parts; ++part) sum +=
        AT(partial_sums, x, (matrix * parts + part) * size.y + i);
    store_entry(PASS_RESULT, product, i, x, sum);
}
