// Kroeger, Timofte, Dai and Van Gool's dense inverse search. Patches of 8 by 8 pixels lie `stride` apart, and
// the last of a row or a column ends at the picture's edge. A picture has 8 pixels a side at least.

typedef float8 __attribute__((aligned(4))) LooseRow;

typedef struct {
    float8 levels[8], across[8], down[8];
    int2 corner;
} Patch;

OUT_OF_LINE void row_at_an_end(global const float* row, int x, int width, float* levels) {
    for (int i = 0; i < 8; ++i) levels[i] = row[border_replicate(x + i, width)];
}

// Eight pixels. Outside, they are the nearest.
#define ROW_AT(result, picture, u, v)                                                     \
    float8 result;                                                                        \
    {                                                                                     \
        global const float* row_ = SPAN(picture, 0, border_replicate(v, size.y), size.x); \
        if ((u) >= 0 && (u) <= size.x - 8) {                                              \
            result = *(global const LooseRow*)(row_ + (u));                               \
        } else {                                                                          \
            float8 near_;                                                                 \
            row_at_an_end(row_, u, size.x, (float*)&near_);                               \
            result = near_;                                                               \
        }                                                                                 \
    }

#define TOTAL(eight) total_of_four((eight).lo + (eight).hi)

INLINE float total_of_four(float4 four) {
    return four.x + four.z + (four.y + four.w);
}

INLINE void read_patch(IN(float, first), int2 size, Patch* patch) {
    const int x = patch->corner.x, y = patch->corner.y;
    float8 smooth[10], change[10];
    UNROLL
    for (int i = 0; i < 10; ++i) {
        ROW_AT(left, first, x - 1, y + i - 1)
        ROW_AT(own, first, x, y + i - 1)
        ROW_AT(right, first, x + 1, y + i - 1)
        smooth[i] = left + 2 * own + right;
        change[i] = right - left;
        if (i > 0 && i < 9) patch->levels[i - 1] = own;
    }
    UNROLL
    for (int i = 0; i < 8; ++i) {
        patch->across[i] = (change[i] + 2 * change[i + 1] + change[i + 2]) * 0.125f;
        patch->down[i] = (smooth[i + 2] - smooth[i]) * 0.125f;
    }
}

// The sums of the differences from the moved patch: times each slope, plain, and squared.
INLINE float4 compare(const Patch* patch, IN(float, second), int2 size, float2 flow) {
    // Farther out, nothing changes any more.
    const float u = patch->corner.x + flow.x, v = patch->corner.y + flow.y;
    const float2 place =
        (float2)(u > -8 ? u < size.x ? u : size.x : -8, v > -8 ? v < size.y ? v : size.y : -8) + 8;
    const int x = (int)place.x - 8, y = (int)place.y - 8;
    const float2 part = place - (float2)(x + 8, y + 8);
    float8 across = 0, down = 0, plain = 0, squares = 0, above = 0;
    UNROLL
    for (int i = -1; i < 8; ++i) {
        ROW_AT(left, second, x, y + i + 1)
        ROW_AT(right, second, x + 1, y + i + 1)
        const float8 row = left + part.x * (right - left);
        if (i >= 0) {
            const float8 difference = above + part.y * (row - above) - patch->levels[i];
            across += difference * patch->across[i];
            down += difference * patch->down[i];
            plain += difference;
            squares += difference * difference;
        }
        above = row;
    }
    return (float4)(TOTAL(across), TOTAL(down), TOTAL(plain), TOTAL(squares));
}

// A change of brightness costs nothing.
INLINE float cost_of(float4 sums) {
    return sums.w - sums.z * sums.z / 64;
}

INLINE int2 corner_of(int x, int y, int stride, int2 size) {
    return (int2)(min(x * stride, size.x - 8), min(y * stride, size.y - 8));
}

// Starts each patch from the flow of the smaller pictures.
KERNEL void guess_patches(IN(float, small), int2 small_size, int2 size, int stride, int2 patches,
                          OUT(float2, guesses)) {
    PLACE(patches.x, patches.y);
    const float2 ratio = convert_float2(small_size) / convert_float2(size),
                 at = convert_float2(corner_of(x, y, stride, size) + 4) * ratio - 0.5f;
    AT(guesses, x, y) = (float2)(between(PASS(small), small_size, 0, at.x, at.y),
                                 between(PASS(small), small_size, 1, at.x, at.y)) /
                        ratio;
}

// A patch takes the best of its own guess and those of the four that lie `reach` away, and then descends from
// there.
KERNEL void search_patches(IN(float, first), IN(float, second), int2 size, int stride, int2 patches,
                           IN(float2, guesses), int reach, int steps, OUT(float2, found)) {
    PLACE(patches.x, patches.y);
    Patch patch;
    patch.corner = corner_of(x, y, stride, size);
    read_patch(PASS(first), size, &patch);
    float8 rows[5] = {0};
    UNROLL
    for (int i = 0; i < 8; ++i) {
        const float8 dx = patch.across[i], dy = patch.down[i];
        rows[0] += dx, rows[1] += dy, rows[2] += dx * dx, rows[3] += dy * dy, rows[4] += dx * dy;
    }
    // The damping keeps a patch still along an edge, and where it is flat.
    const float2 mean = (float2)(TOTAL(rows[0]), TOTAL(rows[1])) / 64,
                 squares = (float2)(TOTAL(rows[2]), TOTAL(rows[3])) + 64;
    const float mixed = TOTAL(rows[4]), scale = 1 / (squares.x * squares.y - mixed * mixed);
    float2 best = AT(guesses, x, y);
    float4 least = (float4)(0, 0, 0, INFINITY);
    for (int turn = 0; turn < 5 + steps; ++turn) {
        const int side = turn % 2 == 0 ? reach : -reach;
        const float2 pull = least.xy - least.z * mean, step = (squares.yx * pull - mixed * pull.yx) * scale;
        const float2 flow = turn == 0  ? best
                            : turn < 3 ? AT(guesses, border_replicate(x + side, patches.x), y)
                            : turn < 5 ? AT(guesses, x, border_replicate(y + side, patches.y))
                                       : best - step;
        const float4 sums = compare(&patch, PASS(second), size, flow);
        if (cost_of(sums) < cost_of(least))
            best = flow, least = sums;
        else if (turn >= 5)
            break;
    }
    AT(found, x, y) = best;
}

// Each pixel takes the mean motion of the patches that cover it, and trusts those most that fit it well.
KERNEL void spread_patches(IN(float, first), IN(float, second), int2 size, int stride, int2 patches,
                           IN(float2, found), OUT(float, flow)) {
    PLACE(size.x, size.y);
    const int2 low = (int2)(max(x - 8 + stride, 0), max(y - 8 + stride, 0)) / stride,
               high = (int2)(x >= size.x - 8 ? patches.x - 1 : x / stride,
                             y >= size.y - 8 ? patches.y - 1 : y / stride);
    float2 sum = 0;
    float total = 0;
    for (int v = low.y; v <= high.y; ++v) {
        for (int u = low.x; u <= high.x; ++u) {
            const float2 motion = AT(found, u, v);
            const float miss = fabs(between(PASS(second), size, 0, x + motion.x, y + motion.y) -
                                    AT(first, x, y)),
                        weight = 1 / (miss > 1 ? miss : 1);
            sum += weight * motion;
            total += weight;
        }
    }
    AT(flow, x, y) = sum.x / total;
    AT(flow, size.x + x, y) = sum.y / total;
}
