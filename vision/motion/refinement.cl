// Variational refinement of a flow, after Brox and others. The flow should keep each pixel's level and
// slopes, and be smooth. Each round fixes robust weights for those three aims, and then relaxes the linear
// equations that follow.

#define LEVEL_WEIGHT 5.0f
#define SLOPE_WEIGHT 10.0f
#define SMOOTH_WEIGHT 20.0f
// They keep a flat region from dividing by 0, and a perfect fit from an endless weight.
#define LEAST_SLOPE 0.01f
#define LEAST_ERROR 1e-4f

// The mean of the first picture and the warped second, and their difference.
KERNEL void warp_second(IN(float, first), IN(float, second), int2 size, IN(float, flow), OUT(float, pair)) {
    PLACE(size.x, size.y);
    const float warped = between(PASS(second), size, 0, x + AT(flow, x, y), y + AT(flow, size.x + x, y));
    AT(pair, x, y) = (warped + AT(first, x, y)) / 2;
    AT(pair, size.x + x, y) = warped - AT(first, x, y);
}

// An aim asks that a * u + b * v + c be 0. It is scaled so that its miss counts in pixels.
typedef struct {
    Lanes a, b, c;
} Aim;

INLINE Aim aim_from(Lanes a, Lanes b, Lanes difference, Lanes u, Lanes v) {
    const Lanes scale = 1 / sqrt(a * a + b * b + LEAST_SLOPE);
    const Aim aim = {a * scale, b * scale, (difference - a * u - b * v) * scale};
    return aim;
}

// The planes of `equations` are uu, vv and uv, the right sides for u and v, and the tie to the right and
// lower neighbours.
KERNEL void weigh_aims(IN(float, pair), IN(float, start), IN(float, flow), int2 size, OUT(float, equations)) {
    PLACE_LANES(size.x, size.y);
#define MEAN(dx, dy) READ(pair, 0, x + dx, y + dy)
#define CHANGE(dx, dy) READ(pair, 1, x + dx, y + dy)
    const Lanes u0 = READ(start, 0, x, y), v0 = READ(start, 1, x, y), u = READ(flow, 0, x, y),
                v = READ(flow, 1, x, y);
    const Lanes twice = 2 * MEAN(0, 0), mixed = MEAN(1, 1) - MEAN(-1, 1) - MEAN(1, -1) + MEAN(-1, -1);
    const Aim aims[3] = {
        aim_from(MEAN(1, 0) - MEAN(-1, 0), MEAN(0, 1) - MEAN(0, -1), CHANGE(0, 0), u0, v0),
        aim_from(MEAN(2, 0) + MEAN(-2, 0) - twice, mixed, CHANGE(1, 0) - CHANGE(-1, 0), u0, v0),
        aim_from(mixed, MEAN(0, 2) + MEAN(0, -2) - twice, CHANGE(0, 1) - CHANGE(0, -1), u0, v0)};
#define MISS(i) SQUARE(aims[i].a* u + aims[i].b * v + aims[i].c)
    const Lanes weights[2] = {LEVEL_WEIGHT / sqrt(MISS(0) + LEAST_ERROR),
                              SLOPE_WEIGHT / sqrt(MISS(1) + MISS(2) + LEAST_ERROR)};
    Lanes sums[6] = {(Lanes)LEAST_SLOPE, (Lanes)LEAST_SLOPE, (Lanes)0, LEAST_SLOPE * u0, LEAST_SLOPE * v0};
    UNROLL
    for (int i = 0; i < 3; ++i) {
        const Lanes a = weights[i > 0] * aims[i].a, b = weights[i > 0] * aims[i].b;
        sums[0] += a * aims[i].a, sums[1] += b * aims[i].b, sums[2] += a * aims[i].b,
            sums[3] -= a * aims[i].c, sums[4] -= b * aims[i].c;
    }
    sums[5] = SMOOTH_WEIGHT /
              sqrt(SQUARE(READ(flow, 0, x + 1, y) - u) + SQUARE(READ(flow, 1, x + 1, y) - v) +
                   SQUARE(READ(flow, 0, x, y + 1) - u) + SQUARE(READ(flow, 1, x, y + 1) - v) + LEAST_ERROR);
    UNROLL
    for (int i = 0; i < 6; ++i) WRITE(equations, i, x, y, sums[i]);
}

// A work-group relaxes a tile in its workspace, red and black pixels in turn, while the ring around it stays
// as it is. It keeps only the middle, where that matters little. So one launch does what ten would.
#define TILE_PITCH (TILE_WIDTH + 2)
#define IN_TILE(plane, u, v) \
    *(SHARED LooseLanes*)(own + ((plane) * (TILE_HEIGHT + 2) + (v) + 1) * TILE_PITCH + (u) + 1)

KERNEL void relax_tiles(IN(float, equations), IN(float, flow), int2 size, int2 tiles, int sweeps,
                        WORKSPACE(room), OUT(float, relaxed)) {
    SHARED float* own = (SHARED float*)OWN_WORKSPACE(room);
    const int first = get_local_id(0), items = get_local_size(0);
    FOR_OWN_TILES(tile, tiles.x * tiles.y) {
        const int left = tile % tiles.x * (TILE_WIDTH - 2 * HALO) - HALO,
                  top = tile / tiles.x * (TILE_HEIGHT - 2 * HALO) - HALO;
        const int runs = (TILE_PITCH + LANES - 1) / LANES;
        for (int i = first; i < runs * (TILE_HEIGHT + 2); i += items) {
            const int u = min(i % runs * LANES, TILE_PITCH - LANES) - 1, v = i / runs - 1;
            IN_TILE(0, u, v) = READ(flow, 0, left + u, top + v);
            IN_TILE(1, u, v) = READ(flow, 1, left + u, top + v);
        }
        SYNC;
        for (int sweep = 0; sweep < 2 * sweeps; ++sweep) {
            // A single lane goes straight to a pixel of its colour, and a vector drops the lanes of the
            // other.
            const int step = LANES == 1 ? 2 : LANES;
            for (int i = first; i < TILE_WIDTH / step * TILE_HEIGHT; i += items) {
                const int v = i % TILE_HEIGHT * (LANES > 1) + i / (TILE_WIDTH / step) * (LANES == 1);
                const int u = LANES == 1 ? i % (TILE_WIDTH / step) * step + (v + sweep) % 2
                                         : i / TILE_HEIGHT * step,
                          x = left + u, y = top + v;
                if (y < 0 || y >= size.y || x >= size.x || x + LANES <= 0) continue;
                const Lanes tie = READ(equations, 5, x, y),
                            to_left = kept_if(COLUMNS > 0, READ(equations, 5, x - 1, y)),
                            to_right = kept_if(COLUMNS < size.x - 1, tie),
                            above = READ(equations, 5, x, y - 1) * (y > 0 ? 1.0f : 0.0f),
                            below = tie * (y < size.y - 1 ? 1.0f : 0.0f),
                            ties = to_left + to_right + above + below, mixed = READ(equations, 2, x, y);
                Lanes motion[2] = {IN_TILE(0, u, v), IN_TILE(1, u, v)};
                UNROLL
                for (int k = 0; k < 2; ++k) {
                    const Lanes pull = to_left * IN_TILE(k, u - 1, v) + to_right * IN_TILE(k, u + 1, v) +
                                       above * IN_TILE(k, u, v - 1) + below * IN_TILE(k, u, v + 1);
                    const Lanes solved = (pull + READ(equations, 3 + k, x, y) - mixed * motion[1 - k]) /
                                         (READ(equations, k, x, y) + ties);
                    motion[k] +=
                        kept_if(((u + LANE_INDICES + v + sweep) & 1) == 0, 1.6f * (solved - motion[k]));
                }
                IN_TILE(0, u, v) = motion[0];
                IN_TILE(1, u, v) = motion[1];
            }
            SYNC;
        }
        const int width = TILE_WIDTH - 2 * HALO, kept = (width + LANES - 1) / LANES;
        for (int i = first; i < kept * (TILE_HEIGHT - 2 * HALO); i += items) {
            const int u = HALO + min(i % kept * LANES, width - LANES), v = HALO + i / kept;
            if (left + u >= size.x || top + v >= size.y) continue;
            WRITE(relaxed, 0, left + u, top + v, IN_TILE(0, u, v));
            WRITE(relaxed, 1, left + u, top + v, IN_TILE(1, u, v));
        }
        SYNC;
    }
}
