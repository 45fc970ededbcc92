// Burt and Adelson's blending. A pixel is three colours and a weight. Each level of a picture's Laplacian
// pyramid is added to a canvas by that level of its weights. An array may be larger than the size that goes
// with it.

KERNEL void shrink_level(IN(float4, fine), int2 fine_size, int2 size, OUT(float4, coarse)) {
    PLACE(size.x, size.y);
    int columns[5];
    UNROLL
    for (int i = 0; i < 5; ++i) columns[i] = border_reflect101(2 * x + i - 2, fine_size.x);
    float4 sum = 0;
    UNROLL
    for (int i = 0; i < 5; ++i) {
        global const float4* row = SPAN(fine, 0, border_reflect101(2 * y + i - 2, fine_size.y), fine_size.x);
        sum += (i == 2       ? 6
                : i % 2 == 1 ? 4
                             : 1) *
               (row[columns[0]] + row[columns[4]] + 4 * (row[columns[1]] + row[columns[3]]) +
                6 * row[columns[2]]);
    }
    AT(coarse, x, y) = sum * (1.0f / 256);
}

// A pixel of the next finer level, as `pyr_up` gives it.
INLINE float4 expanded(global const float4* coarse, Extent coarse_extent, int2 size, int x, int y) {
    const int u = x / 2, v = y / 2, left = u > 0 ? u - 1 : min(1, size.x - 1), right = min(u + 1, size.x - 1);
    const int rows[3] = {v > 0 ? v - 1 : min(1, size.y - 1), v, min(v + 1, size.y - 1)};
    const float4 across = x % 2 == 0 ? (float4)(1, 6, 1, 0) : (float4)(0, 4, 4, 0);
    float4 sums[3];
    UNROLL
    for (int i = 0; i < 3; ++i)
        sums[i] = across.x * AT(coarse, left, rows[i]) + across.y * AT(coarse, u, rows[i]) +
                  across.z * AT(coarse, right, rows[i]);
    return (y % 2 == 0 ? sums[0] + 6 * sums[1] + sums[2] : 4 * (sums[1] + sums[2])) * (1.0f / 64);
}

// The coarsest level has a `coarse_size` of 0.
KERNEL void add_band(IN(float4, fine), int2 size, IN(float4, coarse), int2 coarse_size, int2 corner,
                     OUT(float4, canvas)) {
    PLACE(size.x, size.y);
    const float4 own = AT(fine, x, y);
    if (own.w == 0) return;
    float4 band = coarse_size.x > 0 ? own - expanded(PASS(coarse), coarse_size, x, y) : own;
    band.w = 1;
    AT(canvas, corner.x + x, corner.y + y) += own.w * band;
}

INLINE float4 collapsed(float4 sum, IN(float4, coarse), int2 coarse_size, int x, int y) {
    const float4 band = sum * (sum.w > FLT_MIN ? 1 / sum.w : 0);
    return coarse_size.x > 0 ? band + expanded(PASS(coarse), coarse_size, x, y) : band;
}

KERNEL void collapse_level(IN(float4, coarse), int2 coarse_size, int2 size, OUT(float4, canvas)) {
    PLACE(size.x, size.y);
    AT(canvas, x, y) = collapsed(AT(canvas, x, y), PASS(coarse), coarse_size, x, y);
}

// What no picture covers is black.
KERNEL void collapse_last(IN(float4, coarse), int2 coarse_size, int2 size, IN(float4, canvas),
                          FUSED(blended)) {
    PLACE(size.x, size.y);
    const float4 colour =
        AT(canvas, x, y).w > 0 ? collapsed(AT(canvas, x, y), PASS(coarse), coarse_size, x, y) : 0;
    float pixel[3] = {colour.x, colour.y, colour.z};
    STORE(blended, x, y, pixel);
}
