// A nonlinear scale space, after Alcantarilla, Nuevo and Bartoli. Each level is the last one after some
// diffusion that stops at edges.

#define AROUND(name, plane, reach)            \
    {READ(name, plane, x - reach, y - reach), \
     READ(name, plane, x, y - reach),         \
     READ(name, plane, x + reach, y - reach), \
     READ(name, plane, x - reach, y),         \
     0,                                       \
     READ(name, plane, x + reach, y),         \
     READ(name, plane, x - reach, y + reach), \
     READ(name, plane, x, y + reach),         \
     READ(name, plane, x + reach, y + reach)}

// Scharr's slopes, for each step between the samples.
INLINE Lanes slope_across(const Lanes* v) {
    return (3 * (v[2] - v[0] + v[8] - v[6]) + 10 * (v[5] - v[3])) * (1.0f / 32);
}

INLINE Lanes slope_down(const Lanes* v) {
    return (3 * (v[6] - v[0] + v[8] - v[2]) + 10 * (v[7] - v[1])) * (1.0f / 32);
}

// A Gaussian of one pixel.
KERNEL void soften(IN(float, level), int2 size, OUT(float, soft)) {
    PLACE_LANES(size.x, size.y);
    const float bell[3] = {0.402620f, 0.244201f, 0.054489f};
    Lanes sum = 0;
    UNROLL
    for (int v = -2; v <= 2; ++v)
        sum += bell[abs(v)] * (bell[0] * READ(level, 0, x, y + v) +
                               bell[1] * (READ(level, 0, x - 1, y + v) + READ(level, 0, x + 1, y + v)) +
                               bell[2] * (READ(level, 0, x - 2, y + v) + READ(level, 0, x + 2, y + v)));
    WRITE(soft, 0, x, y, sum);
}

// The squared slopes of every 16th pixel, in bins of a 16th of an octave from 2^-32 to 1.
#define BINS 512
#define FIRST_BIN ((127 - 32) << 4)

KERNEL void count_slopes(IN(float, soft), int2 size, OUT(int, counts)) {
    PLACE((size.x + 3) / 4, (size.y + 3) / 4);
    const int u = 4 * x, v = 4 * y;
    const float2 slope = (float2)(AT(soft, min(u + 1, size.x - 1), v) - AT(soft, max(u - 1, 0), v),
                                  AT(soft, u, min(v + 1, size.y - 1)) - AT(soft, u, max(v - 1, 0))) /
                         2;
    atomic_inc(
        &AT(counts, clamp((as_int(SQUARE(slope.x) + SQUARE(slope.y)) >> 19) - FIRST_BIN, 0, BINS - 1), 0));
}

// The square of the slope that counts as an edge. 30% of the slopes are steeper, leaving out those under a
// 300th of the steepest.
KERNEL void find_contrast(IN(int, counts), OUT(float, contrast)) {
    PLACE(1, 1);
    int bin = BINS - 1, total = 0;
    while (bin > 0 && AT(counts, bin, 0) == 0) --bin;
    for (int i = max(bin - 263, 0); i <= bin; ++i) total += AT(counts, i, 0);
    for (int steeper = AT(counts, bin, 0); bin > 0 && steeper < 0.3f * total;)
        steeper += AT(counts, --bin, 0);
    AT(contrast, 0, 0) = as_float((2 * (bin + FIRST_BIN) + 1) << 18);
}

// Perona and Malik's second conductivity, and the slopes at the level's own scale.
KERNEL void take_slopes(IN(float, soft), int2 size, int reach, IN(float, contrast), float factor,
                        OUT(float, conductivity), OUT(float, slopes)) {
    PLACE_LANES(size.x, size.y);
    const Lanes near[9] = AROUND(soft, 0, 1), far[9] = AROUND(soft, 0, reach);
    WRITE(conductivity, 0, x, y,
          1 / (1 + (SQUARE(slope_across(near)) + SQUARE(slope_down(near))) * (factor / AT(contrast, 0, 0))));
    WRITE(slopes, 0, x, y, slope_across(far));
    WRITE(slopes, 1, x, y, slope_down(far));
}

// The determinant of the Hessian.
KERNEL void take_strengths(IN(float, slopes), int2 size, int reach, OUT(float, strengths)) {
    PLACE_LANES(size.x, size.y);
    const Lanes across[9] = AROUND(slopes, 0, reach), down[9] = AROUND(slopes, 1, reach);
    WRITE(strengths, 0, x, y, slope_across(across) * slope_down(down) - SQUARE(slope_down(across)));
}

KERNEL void diffuse(IN(float, level), IN(float, conductivity), int2 size, float step, OUT(float, next)) {
    PLACE_LANES(size.x, size.y);
    const Lanes own = READ(level, 0, x, y), ease = READ(conductivity, 0, x, y);
#define INFLOW(u, v) (ease + READ(conductivity, 0, u, v)) * (READ(level, 0, u, v) - own)
    WRITE(next, 0, x, y,
          own + step / 2 * (INFLOW(x - 1, y) + INFLOW(x + 1, y) + (INFLOW(x, y - 1) + INFLOW(x, y + 1))));
}

KERNEL void halve(IN(float, level), int2 size, OUT(float, smaller_level)) {
    PLACE(size.x, size.y);
    AT(smaller_level, x, y) = (AT(level, 2 * x, 2 * y) + AT(level, 2 * x + 1, 2 * y) +
                               AT(level, 2 * x, 2 * y + 1) + AT(level, 2 * x + 1, 2 * y + 1)) /
                              4;
}
