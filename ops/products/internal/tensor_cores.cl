// A product of f16 matrices on NVIDIA's tensor cores, with sums in f32. It fetches and buffers as tiles.cl
// does, but a work-group is DOWN by ACROSS warps of 32 work-items, and each warp sums ROWS by COLUMNS
// entries. The operands lie in local memory as they do in their buffers.

// In bytes. With the padding, eight rows start in eight different fours of banks.
#define PITCH(is_left) (2 * (IS_DEPTH_ACROSS(is_left) ? DEPTH : SIDE(is_left)) + 16)
#define BYTES(is_left) (PITCH(is_left) * (IS_DEPTH_ACROSS(is_left) ? SIDE(is_left) : DEPTH))
// The floats from one row of a warp's sums to the next, on their way out.
#define SUMS_PITCH (COLUMNS + 8)

INLINE int offset_of(bool is_left, int outer, int step) {
    return IS_DEPTH_ACROSS(is_left) ? outer * PITCH(is_left) + 2 * step : step * PITCH(is_left) + 2 * outer;
}

INLINE void share(bool is_left, const uint* words, local uchar* steps) {
    UNROLL_FULLY
    for (int n = 0; n < FETCHES(is_left); ++n) {
        const int2 place = fetched_place(is_left, n);
        if (HAS_FETCH(is_left, n))
            *(local uint4*)(steps + offset_of(is_left, place.x, place.y)) =
                (uint4)(words[4 * n], words[4 * n + 1], words[4 * n + 2], words[4 * n + 3]);
    }
}

// A warp reads 16 rows or columns of 16 steps as four squares, and each work-item names one row of a square.
// The second square has the next eight rows or columns, and the last two have the next eight steps.
INLINE void read_squares(bool is_left, local const uchar* steps, int outer, int step, uint* squares) {
    const int lane = get_local_id(0) % 32, within = lane % 8;
    const uint address =
        (uint)(ulong)steps + offset_of(is_left, outer + (lane & 8) + (IS_DEPTH_ACROSS(is_left) ? within : 0),
                                       step + lane / 16 * 8 + (IS_DEPTH_ACROSS(is_left) ? 0 : within));
#define READ(kind)                                                                          \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" kind ".shared.b16 {%0, %1, %2, %3}, [%4];" \
                 : "=r"(squares[0]), "=r"(squares[1]), "=r"(squares[2]), "=r"(squares[3])   \
                 : "r"(address)                                                             \
                 : "memory")
    if (IS_DEPTH_ACROSS(is_left)) READ("");
    if (!IS_DEPTH_ACROSS(is_left)) READ(".trans");
}

// Adds 16 rows by 8 columns. A work-item gets two neighbours of the row lane / 4, and two of the row 8 below.
INLINE void multiply_squares(const uint* left, uint early, uint late, float* sums) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(early), "r"(late));
}

// 16 rows of a warp's sums go through local memory, so that each work-item gets whole runs.
INLINE void finish_rows(TARGET, Block block, int row, int column, const float* sums, local float* rows) {
    const int lane = get_local_id(0) % 32;
    SYNC;
    UNROLL
    for (int i = 0; i < COLUMNS / 4; ++i)
        *(local float2*)(rows + (lane / 4 + i % 2 * 8) * SUMS_PITCH + i / 2 * 8 + lane % 4 * 2) =
            (float2)(sums[2 * i], sums[2 * i + 1]);
    SYNC;
    UNROLL
    for (int n = 0; n < 16 * COLUMNS / RUN / 32; ++n) {
        const int i = (32 * n + lane) / (COLUMNS / RUN), j = lane % (COLUMNS / RUN) * RUN;
        local const float4* const fours = (local const float4*)(rows + i * SUMS_PITCH + j);
        const float4 low = fours[0], high = fours[1];
        float run[RUN] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
        finish_run(PASS_TARGET, block, row + i, column + j, run);
    }
}

KERNEL void multiply(FUSED(left), FUSED(right), WORKSPACE(workspace), int2 size, int depth, IN(int4, starts),
                     int2 side, int part_depth, int blocks, TARGET) {
    const int warp = get_local_id(0) / 32, row = warp / ACROSS * ROWS, column = warp % ACROSS * COLUMNS;
    FOR_OWN_TILES(index, blocks) {
        const Block block =
            block_of(index, size, depth, PASS(starts), (int2)(SIDE(false), SIDE(true)), part_depth);
        Cursor cursor = first_cursor(block);
        uint next_left[FETCHES(true) * RUN_WORDS], next_right[FETCHES(false) * RUN_WORDS];
        float sums[ROWS / 16][COLUMNS / 2] = {{0}};
        fetch(PASS_FUSED(left), PASS_FUSED(right), true, block, cursor, block.first_depth, next_left);
        fetch(PASS_FUSED(left), PASS_FUSED(right), false, block, cursor, block.first_depth, next_right);
        for (int k = block.first_depth, turn = 0; k < block.end_depth; k += DEPTH, turn ^= 1) {
            local uchar* const left_steps = workspace + turn * (BYTES(true) + BYTES(false));
            local uchar* const right_steps = left_steps + BYTES(true);
            trim(true, block, cursor, k, next_left);
            trim(false, block, cursor, k, next_right);
            share(true, next_left, left_steps);
            share(false, next_right, right_steps);
            SYNC;
            advance(&cursor, block.product);
            fetch(PASS_FUSED(left), PASS_FUSED(right), true, block, cursor, k + DEPTH, next_left);
            fetch(PASS_FUSED(left), PASS_FUSED(right), false, block, cursor, k + DEPTH, next_right);
            UNROLL
            for (int step = 0; step < DEPTH; step += 16) {
                uint a[ROWS / 16][4], b[COLUMNS / 16][4];
                UNROLL
                for (int i = 0; i < ROWS / 16; ++i) read_squares(true, left_steps, row + 16 * i, step, a[i]);
                UNROLL
                for (int j = 0; j < COLUMNS / 16; ++j)
                    read_squares(false, right_steps, column + 16 * j, step, b[j]);
                UNROLL
                for (int e = 0; e < ROWS / 16 * (COLUMNS / 8); ++e) {
                    const int i = e % (ROWS / 16), j = e / (ROWS / 16);
                    multiply_squares(a[i], b[j / 2][j % 2], b[j / 2][j % 2 + 2], sums[i] + 4 * j);
                }
            }
        }
        UNROLL
        for (int i = 0; i < ROWS / 16; ++i)
            finish_rows(PASS_TARGET, block, block.row + row + 16 * i, block.column + column, sums[i],
                        (local float*)workspace + warp * 16 * SUMS_PITCH);
    }
}
