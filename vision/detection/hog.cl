// Dalal and Triggs's histograms of oriented gradients. A block has CELLS_X by CELLS_Y cells of BINS bins. The
// array `blocks` has a plane for each number of a block, so that neighbouring windows read neighbouring
// floats.

#define BLOCK_LENGTH (CELLS_X * CELLS_Y * BINS)
// A cell's bins lie in the lanes of a few vectors.
#define VECTORS ((BINS + LANES - 1) / LANES)
#define FOR(i, count) \
    UNROLL            \
    for (int i = 0; i < (count); ++i)

// Scales the histograms to a length of about 1.
INLINE void normalise(float* numbers, float addend, float most) {
    float sum = 0;
    FOR(i, BLOCK_LENGTH) sum += SQUARE(numbers[i]);
    const float scale = 1 / (sqrt(sum) + addend);
    FOR(i, BLOCK_LENGTH) numbers[i] = numbers[i] * scale < most ? numbers[i] * scale : most;
}

// `shares` has a row for each column of cells and then for each row of them: how much each pixel counts
// there.
KERNEL void describe_blocks(IN(float, lengths), IN(float, angles), int margin, int2 block, int2 step,
                            int2 size, IN(float, shares), float bins_per_radian, OUT(float, blocks)) {
    PLACE(size.x, size.y);
    Lanes cells[CELLS_X][CELLS_Y][VECTORS] = {{{0}}};
    for (int v = 0; v < block.y; ++v) {
        global const float *length = SPAN(lengths, margin + x * step.x, margin + y * step.y + v, block.x),
                           *angle = SPAN(angles, margin + x * step.x, margin + y * step.y + v, block.x);
        Lanes line[CELLS_X][VECTORS] = {{0}};
        for (int u = 0; u < block.x; ++u) {
            float place = angle[u] * bins_per_radian - 0.5f;
            place = place >= BINS ? place - BINS : place;
            FOR(k, VECTORS) {
                // The nearest two bins share the vote, and the last is next to the first.
                const Lanes apart = fabs(place - TO_LANES(k * LANES + LANE_INDICES));
                const Lanes vote = larger(1 - smaller(apart, fabs(BINS - apart)), 0) * length[u];
                FOR(i, CELLS_X) line[i][k] = multiply_add(vote, AT(shares, u, i), line[i][k]);
            }
        }
        FOR(i, CELLS_X)
        FOR(j, CELLS_Y)
        FOR(k, VECTORS) cells[i][j][k] = multiply_add(line[i][k], AT(shares, v, CELLS_X + j), cells[i][j][k]);
    }
    float numbers[BLOCK_LENGTH];
    FOR(i, BLOCK_LENGTH) numbers[i] = ((float*)cells)[i / BINS * VECTORS * LANES + i % BINS];
    normalise(numbers, 0.1f * BLOCK_LENGTH, 0.2f);
    normalise(numbers, 1e-3f, INFINITY);
    FOR(i, BLOCK_LENGTH) AT(blocks, i * size.x + x, y) = numbers[i];
}

// In these two, a window has `per_window` blocks, which lie `apart` in the array. Windows lie `stride` apart
// there. A descriptor takes its blocks column by column.
KERNEL void gather_descriptors(IN(float, blocks), int2 size, int2 per_window, int2 apart, int2 windows,
                               int2 stride, OUT(float, descriptors)) {
    PLACE(per_window.x * per_window.y, windows.x * windows.y);
    const int2 at =
        (int2)(y % windows.x, y / windows.x) * stride + (int2)(x / per_window.y, x % per_window.y) * apart;
    FOR(i, BLOCK_LENGTH) AT(descriptors, x * BLOCK_LENGTH + i, y) = AT(blocks, i * size.x + at.x, at.y);
}

// The lanes take each column of blocks, whether a window starts there or not. The array has room for the
// last.
KERNEL void score_windows(IN(float, blocks), int2 size, int2 per_window, int2 apart, int2 windows,
                          int2 stride, IN(float, weights), int has_bias, OUT(float, scores)) {
    PLACE_LANES((windows.x - 1) * stride.x + 1, windows.y);
    Lanes sums[4] = {has_bias ? AT(weights, per_window.x * per_window.y * BLOCK_LENGTH, 0) : 0};
    for (int v = 0; v < per_window.y; ++v) {
        for (int u = 0; u < per_window.x; ++u) {
            global const float* weight =
                SPAN(weights, (u * per_window.y + v) * BLOCK_LENGTH, 0, BLOCK_LENGTH);
            FOR(i, BLOCK_LENGTH) {
                global const float* numbers =
                    SPAN(blocks, i * size.x + x + u * apart.x, y * stride.y + v * apart.y, LANES);
                sums[i % 4] = multiply_add(*(global const LooseLanes*)numbers, weight[i], sums[i % 4]);
            }
        }
    }
    put_lanes(&AT(scores, 0, y), x, (windows.x - 1) * stride.x + 1, sums[0] + sums[1] + (sums[2] + sums[3]));
}
