// How the ITEMS work-items of a GPU's work-group fetch DEPTH steps of a block's operands, and store its
// results, in runs of RUN entries that are neighbours in memory.

#define SIDE(is_left) ((is_left) ? DOWN * ROWS : ACROSS * COLUMNS)
#define RUN_WORDS (RUN * ENTRY_BYTES / 4)
#define RUNS_IN_A_TURN(is_left) (SIDE(is_left) * DEPTH / RUN)
#define FETCHES(is_left) ((RUNS_IN_A_TURN(is_left) + ITEMS - 1) / ITEMS)
#define HAS_FETCH(is_left, n) \
    (((n) + 1) * ITEMS <= RUNS_IN_A_TURN(is_left) || get_local_id(0) + (n) * ITEMS < RUNS_IN_A_TURN(is_left))

// The row or column in the block, and the step, at which a work-item's nth run starts. If the runs go along
// the depth, all of a work-item's start at one step.
INLINE int2 fetched_place(bool is_left, int n) {
    const uint item = get_local_id(0), across = (IS_DEPTH_ACROSS(is_left) ? DEPTH : SIDE(is_left)) / RUN;
    const int2 place = (int2)(item % across * RUN, item / across + n * (ITEMS / across));
    return IS_DEPTH_ACROSS(is_left) ? place.yx : place;
}

// Where a work-item's runs of the left operand are in a convolution's window. Each tap takes PADDED steps, a
// whole number of runs that cover the group's channels, from the run in which those start.
typedef struct {
    int4 tap;
    int channel;
} Cursor;

#if CONVOLVES
#define CHANNELS(product) (product).patches.input.w
#define SKEW(product) (IS_SKEWED ? (product).starts.x % RUN : 0)
#define PADDED(product) ((CHANNELS(product) + (1 + IS_SKEWED) * (RUN - 1)) & -RUN)
#endif

INLINE Cursor first_cursor(Block block) {
    Cursor cursor = {(int4)0, 0};
#if CONVOLVES
    const uint k = block.first_depth + fetched_place(true, 0).y, tap = k / PADDED(block.product);
    cursor.tap = place_in(block.product.patches.window, tap);
    cursor.channel = k - tap * PADDED(block.product);
#endif
    return cursor;
}

INLINE void advance(Cursor* cursor, Product product) {
#if CONVOLVES
    for (cursor->channel += DEPTH; cursor->channel >= PADDED(product); cursor->channel -= PADDED(product))
        cursor->tap = next_tap(product.patches.window, cursor->tap);
#endif
}

// The place in memory of the run at a row or column and a step. Its row is negative if it holds only zeros.
INLINE int2 stored_place(bool is_left, Product product, Cursor cursor, int outer, int k) {
#if CONVOLVES
    if (is_left) {
        int4 place = place_in(product.patches.output, outer);
        if (IS_FLAT) place.z = cursor.tap.z = 0;
        const int first = cursor.channel - SKEW(product),
                  row = tapped_row(product.patches, place, cursor.tap);
        return (int2)(product.starts.x + first, !IS_SKEWED || first < CHANNELS(product) ? row : -1);
    }
    if (PADS_CHANNELS) {
        const int tap = (uint)k / PADDED(product), channel = k - tap * PADDED(product) - SKEW(product);
        return (int2)(outer, (uint)channel < CHANNELS(product)
                                 ? product.starts.y + tap * CHANNELS(product) + channel
                                 : -1);
    }
#endif
    const int start = is_left ? product.starts.x : product.starts.y;
    return IS_DEPTH_ACROSS(is_left) ? (int2)(k, start + outer) : (int2)(outer, start + k);
}

// Past the last row or column it repeats that one, whose sums are never stored.
INLINE void fetch(FUSED(left), FUSED(right), bool is_left, Block block, Cursor cursor, int first_depth,
                  uint* words) {
    UNROLL_FULLY
    for (int n = 0; n < FETCHES(is_left); ++n) {
        const int2 place = fetched_place(is_left, n);
        const int last =
            ((is_left ? block.product.m : block.product.n) - 1) & (IS_DEPTH_ACROSS(is_left) ? -1 : -RUN);
        const int k = first_depth + place.y;
        const int2 at = stored_place(is_left, block.product, cursor,
                                     min((is_left ? block.row : block.column) + place.x, last), k);
        UNROLL_FULLY
        for (int i = 0; i < RUN_WORDS; ++i) words[n * RUN_WORDS + i] = 0;
        if (!HAS_FETCH(is_left, n) || k >= block.end_depth || (CONVOLVES && at.y < 0)) continue;
        is_left ? LOAD_RUN(left, at.x, at.y, words + n * RUN_WORDS)
                : LOAD_RUN(right, at.x, at.y, words + n * RUN_WORDS);
    }
}

// Clears the entries of fetched runs that lie past the depth, or outside the group's channels.
INLINE void trim(bool is_left, Block block, Cursor cursor, int first_depth, uint* words) {
#if CONVOLVES
    const int first = cursor.channel - SKEW(block.product), end = CHANNELS(block.product);
    if (!PADS_CHANNELS) return;
#else
    const int first = first_depth + fetched_place(is_left, 0).y, end = block.end_depth;
#endif
    if (!IS_DEPTH_ACROSS(is_left) || (first >= 0 && first + RUN <= end)) return;
    UNROLL_FULLY
    for (int i = 0; i < RUN_WORDS; ++i) {
        uint kept = 0;
        UNROLL_FULLY
        for (int byte = 0; byte < 4; ++byte)
            kept |= (uint)(first + (4 * i + byte) / ENTRY_BYTES) < end ? 255u << 8 * byte : 0;
        UNROLL_FULLY
        for (int n = 0; n < FETCHES(is_left); ++n) words[n * RUN_WORDS + i] &= kept;
    }
}

INLINE Sum sum_in(const uint* words, int i) {
#if ENTRY_BYTES == 8
    return as_double((uint2)(words[2 * i], words[2 * i + 1]));
#elif ENTRY_BYTES == 1
    return as_int(words[i]);
#else
    return as_float(words[i]);
#endif
}

INLINE Sum entry_in(const uint* words, int i) {
#if ENTRY_BYTES == 1
    return (char)(words[i / 4] >> i % 4 * 8);
#elif ENTRY_BYTES == 2
    return half_value((ushort)(words[i / 2] >> i % 2 * 16));
#else
    return sum_in(words, i);
#endif
}

// Takes the sums of row i from column j on.
INLINE void finish_run(TARGET, Block block, int i, int j, Sum* sums) {
    const Product product = block.product;
    if (i >= product.m || j >= product.n) return;
#if SPLITS_DEPTH
    UNROLL_FULLY
    for (int k = 0; k < RUN; k += 4 / (sizeof(Sum) / 4)) {
        if (k > 0 && j + k >= product.n) break;
        global void* const target = &AT(partial_sums, j + k, block.part_row + i);
        if (sizeof(Sum) == 8) *(global VECTOR_OF(Sum, 2)*)target = (VECTOR_OF(Sum, 2))(sums[k], sums[k + 1]);
        if (sizeof(Sum) == 4)
            *(global VECTOR_OF(Sum, 4)*)target =
                (VECTOR_OF(Sum, 4))(sums[k], sums[k + 1], sums[k + 2], sums[k + 3]);
    }
#elif STORES_RUNS
    const int x = CONVOLVES ? product.starts.w + j : j;
    UNROLL_FULLY
    for (int k = 0; k < RUN; ++k) sums[k] *= AT(weights, 0, 0);
#if HAS_ADDEND
    uint terms[RUN * sizeof(Sum) / 4];
    LOAD_RUN(addend, x * addend_steps.x, product.starts.z + i * addend_steps.y, terms);
    UNROLL_FULLY
    for (int k = 0; k < RUN; ++k) sums[k] += AT(weights, 1, 0) * sum_in(terms, ADDEND_HAS_COLUMNS ? k : 0);
#endif
    STORE_RUN(result, x, CONVOLVES ? i : product.starts.w + i, sums);
#else
    UNROLL_FULLY
    for (int k = 0; k < RUN; ++k)
        if (j + k < product.n) FINISH_ENTRY(block, i, j + k, sums[k]);
#endif
}
