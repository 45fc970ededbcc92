// The five terms of a pixel lie in two images: four in NAME, and one in NAME_rest.
#define IN_TERMS(name) IN(float4, name), IN(float, name##_rest)
#define OUT_TERMS(name) OUT(float4, name), OUT(float, name##_rest)
#define PASS_TERMS(name) PASS(name), PASS(name##_rest)

// Each pixel's neighbourhood is fitted with a quadratic, whose terms are x, y, xx, yy and xy. `bell` has the
// weights g, xg and xxg from the centre outward, and then the factors that turn their sums into those terms.
KERNEL void fit_down(IN(float, src), int2 size, IN(float4, bell), OUT(float4, sums)) {
    PLACE(size.x, size.y);
    float4 sum = AT(src, x, y) * AT(bell, 0, 0);
    UNROLL
    for (int i = 1; i <= REACH; ++i) {
        const float above = AT(src, x, max(y - i, 0)), below = AT(src, x, min(y + i, size.y - 1));
        sum += AT(bell, i, 0) * (float4)(below + above, below - above, below + above, 0);
    }
    AT(sums, x, y) = sum;
}

KERNEL void fit_across(IN(float4, sums), int2 size, IN(float4, bell), OUT_TERMS(terms)) {
    PLACE(size.x, size.y);
    float4 plain = AT(sums, x, y) * AT(bell, 0, 0).x;
    float2 by_x = 0;
    float by_xx = 0;
    UNROLL
    for (int i = 1; i <= REACH; ++i) {
        const float4 left = AT(sums, max(x - i, 0), y), right = AT(sums, min(x + i, size.x - 1), y);
        plain += AT(bell, i, 0).x * (right + left);
        by_x += AT(bell, i, 0).y * (right.xy - left.xy);
        by_xx += AT(bell, i, 0).z * (right.x + left.x);
    }
    const float4 factors = AT(bell, REACH + 1, 0);
    AT(terms, x, y) = (float4)((float2)(by_x.x, plain.y) * factors.x,
                               plain.x * factors.y + (float2)(by_xx, plain.z) * factors.z);
    AT(terms_rest, x, y) = by_x.y * factors.w;
}

// Near the edge, a fit has seen repeated pixels, and counts for less.
INLINE float trust(int i, int length) {
    return (i < 2 ? 0.14f : i < 5 ? 0.4472f : 1) * (i >= length - 2 ? 0.14f : i >= length - 5 ? 0.4472f : 1);
}

#define BETWEEN(image)                                              \
    mix(mix(AT(image, at.x, at.y), AT(image, at.x + 1, at.y), f.x), \
        mix(AT(image, at.x, at.y + 1), AT(image, at.x + 1, at.y + 1), f.x), f.y)

// The normal equations for one pixel's flow, given its last guess: xx, yy, their right sides, and xy.
INLINE void equate(IN_TERMS(first), IN_TERMS(second), int2 size, int x, int y, float2 flow,
                   OUT_TERMS(equations)) {
    const float2 place = (float2)(x, y) + flow, whole = floor(place), f = place - whole;
    const float4 own = AT(first, x, y);
    float4 other = (float4)(0, 0, own.zw);
    float xy = AT(first_rest, x, y);
    if (whole.x >= 0 && whole.y >= 0 && whole.x < size.x - 1 && whole.y < size.y - 1) {
        const int2 at = convert_int2(whole);
        other = BETWEEN(second);
        xy = (xy + BETWEEN(second_rest)) / 2;
    }
    const float weight = trust(x, size.x) * trust(y, size.y);
    const float2 square = (own.zw + other.zw) / 2 * weight;
    xy = xy / 2 * weight;
    const float2 slope = (own.xy - other.xy) / 2 * weight + square * flow + xy * flow.yx;
    AT(equations, x, y) = (float4)(square * square + xy * xy, square * slope + xy * slope.yx);
    AT(equations_rest, x, y) = (square.x + square.y) * xy;
}

KERNEL void start(IN_TERMS(first), IN_TERMS(second), int2 size, IN(float2, flow), OUT_TERMS(equations)) {
    PLACE(size.x, size.y);
    equate(PASS_TERMS(first), PASS_TERMS(second), size, x, y, AT(flow, x, y), PASS_TERMS(equations));
}

// A work-item sums the windows of four rows, which share most of their pixels.
KERNEL void sum_down(IN_TERMS(equations), int2 size, int radius, OUT_TERMS(sums)) {
    PLACE(size.x, (size.y + 3) / 4);
    float4 four[4] = {0};
    float rest[4] = {0};
    for (int i = -radius; i <= radius + 3; ++i) {
        const int row = clamp(4 * y + i, 0, size.y - 1);
        const float4 own = AT(equations, x, row);
        const float own_rest = AT(equations_rest, x, row);
        UNROLL
        for (int k = 0; k < 4; ++k) {
            if (i >= k - radius && i <= k + radius) four[k] += own, rest[k] += own_rest;
        }
    }
    UNROLL
    for (int k = 0; k < 4; ++k) {
        if (4 * y + k < size.y) AT(sums, x, 4 * y + k) = four[k], AT(sums_rest, x, 4 * y + k) = rest[k];
    }
}

// Solves for the flow. Unless this is the last turn, that goes straight into the next turn's equations.
KERNEL void solve(IN_TERMS(sums), int2 size, int radius, float scale, int is_last, IN_TERMS(first),
                  IN_TERMS(second), OUT_TERMS(equations), OUT(float2, flow)) {
    PLACE(size.x, size.y);
    float4 e = 0;
    float xy = 0;
    for (int i = x - radius; i <= x + radius; ++i) {
        e += AT(sums, clamp(i, 0, size.x - 1), y);
        xy += AT(sums_rest, clamp(i, 0, size.x - 1), y);
    }
    e *= scale;
    xy *= scale;
    const float2 found = (e.yx * e.zw - xy * e.wz) / (fmax(e.x * e.y - xy * xy, 0.0f) + 1e-3f);
    if (is_last)
        AT(flow, x, y) = found;
    else
        equate(PASS_TERMS(first), PASS_TERMS(second), size, x, y, found, PASS_TERMS(equations));
}
