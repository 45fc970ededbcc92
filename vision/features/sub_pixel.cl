// A window goes in strips of STRIP columns, each in the lanes of a vector. The three lanes more are for the
// interpolation and the gradient. `weights` has 16 numbers for each row of each strip.

INLINE float16 samples_from(IN(Sample, src), int2 size, int x, int y) {
    y = clamp(y, 0, size.y - 1);
    if (x >= 0 && x + 16 <= size.x) return convert_float16(vload16(0, SPAN(src, x, y, 16)));
    float each[16];
    UNROLL
    for (int i = 0; i < 16; ++i) each[i] = AT(src, clamp(x + i, 0, size.x - 1), y);
    return vload16(0, each);
}

#define NEXT(lanes) (lanes).s123456789abcdeff

INLINE float total_of(float16 lanes) {
    const float8 halves = lanes.lo + lanes.hi;
    const float4 quarters = halves.lo + halves.hi;
    return (quarters.x + quarters.y) + (quarters.z + quarters.w);
}

// The gradient at a pixel of an edge is at a right angle to the way from there to the corner. This gives the
// step to the point for which that holds best, or 0.
INLINE float2 step_from(IN(Sample, src), int2 size, float2 corner, IN(float, weights), int2 reach) {
    const int2 whole = convert_int2(floor(corner));
    const float2 fraction = corner - floor(corner);
    float16 xx = 0, xy = 0, yy = 0, pull_x = 0, pull_y = 0;
    for (int left = -reach.x, row = 0; left <= reach.x; left += STRIP) {
        const float16 dx = (float)left + (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        const int16 counts = dx <= (float)min(left + STRIP - 1, reach.x);
        float16 before = 0, above = 0, middle = 0;
        for (int dy = -reach.y - 3; dy <= reach.y; ++dy) {
            const float16 given = samples_from(PASS(src), size, whole.x + left - 1, whole.y + dy + 2),
                          down = before + (given - before) * fraction.y,
                          below = down + (NEXT(down) - down) * fraction.x;
            if (dy >= -reach.y) {
                const float16 gx = counts ? NEXT(NEXT(middle)) - middle : 0.0f,
                              gy = counts ? NEXT(below - above) : 0.0f,
                              weight = vload16(0, SPAN(weights, 16 * row++, 0, 16));
                const float16 own_xx = gx * gx * weight, own_xy = gx * gy * weight, own_yy = gy * gy * weight;
                xx += own_xx;
                xy += own_xy;
                yy += own_yy;
                pull_x += own_xx * dx + own_xy * (float)dy;
                pull_y += own_xy * dx + own_yy * (float)dy;
            }
            before = given;
            above = middle;
            middle = below;
        }
    }
    const float3 moments = (float3)(total_of(xx), total_of(xy), total_of(yy));
    const float2 pull = (float2)(total_of(pull_x), total_of(pull_y));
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
