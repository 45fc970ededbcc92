// The picture between pixels, at this column and the three rows from y - 1 to y + 1.
INLINE float3 three_rows(IN(Sample, src), int2 size, int x, int4 rows, float fraction) {
    x = clamp(x, 0, size.x - 1);
    const float4 given =
        (float4)(AT(src, x, rows.x), AT(src, x, rows.y), AT(src, x, rows.z), AT(src, x, rows.w));
    return given.xyz + (given.yzw - given.xyz) * fraction;
}

// The gradient at a pixel of an edge is at a right angle to the way from there to the corner. This gives the
// step to the point for which that holds best, or 0.
INLINE float2 step_from(IN(Sample, src), int2 size, float2 corner, IN(float, weights), int2 reach) {
    const int2 whole = convert_int2(floor(corner));
    const float2 fraction = corner - floor(corner);
    float3 moments = 0;
    float2 pull = 0;
    for (int dy = -reach.y, tap = 0; dy <= reach.y; ++dy) {
        const int4 rows = clamp(whole.y + dy + (int4)(-1, 0, 1, 2), (int4)0, (int4)(size.y - 1));
        float3 column = three_rows(PASS(src), size, whole.x - reach.x - 1, rows, fraction.y), left = 0,
               middle = 0;
        for (int dx = -reach.x - 2; dx <= reach.x; ++dx) {
            const float3 next = three_rows(PASS(src), size, whole.x + dx + 2, rows, fraction.y);
            const float3 right = column + (next - column) * fraction.x;
            if (dx >= -reach.x) {
                const float gx = right.y - left.y, gy = middle.z - middle.x;
                const float3 own = (float3)(gx * gx, gx * gy, gy * gy) * AT(weights, tap, 0);
                moments += own;
                pull += own.xy * (float)dx + own.yz * (float)dy;
                ++tap;
            }
            left = middle;
            middle = right;
            column = next;
        }
    }
    const float determinant = moments.x * moments.z - SQUARE(moments.y);
    if (determinant == 0) return 0;
    return (float2)(moments.z * pull.x - moments.y * pull.y, moments.x * pull.y - moments.y * pull.x) /
           determinant;
}

INLINE bool is_inside(float2 point, int2 size) {
    return point.x >= 0 && point.y >= 0 && point.x < size.x && point.y < size.y;
}

KERNEL void refine_corners(IN(Sample, src), int2 size, IN(float, corners), IN(float, weights), int2 reach,
                           int most_steps, float epsilon, OUT(float2, found)) {
    PLACE(COUNT(corners), 1);
    if (x == 0) SET_COUNT(found, COUNT(corners));
    const float2 start = (float2)(AT(corners, 0, x), AT(corners, 1, x));
    float2 corner = start;
    for (int i = 0; i < most_steps && is_inside(start, size); ++i) {
        const float2 step = step_from(PASS(src), size, corner, PASS(weights), reach);
        if (!is_inside(corner + step, size)) break;
        corner += step;
        if (SQUARE(step.x) + SQUARE(step.y) <= SQUARE(epsilon)) break;
    }
    AT(found, 0, x) =
        fabs(corner.x - start.x) > reach.x || fabs(corner.y - start.y) > reach.y ? start : corner;
}
