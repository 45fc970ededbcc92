// What AKAZE and SURF share. A key is a keypoint's level, its y and its x there. A row of `points` is x, y,
// size, angle in degrees, strength and level.

#define SLICES 42

// Which 42nd of a turn a vector points into. The arc tangent is a parabola that is true to a quarter of a
// degree.
INLINE int slice_of(float2 v) {
    const float across = fabs(v.x), down = fabs(v.y),
                slope = (across < down ? across : down) / ((across < down ? down : across) + FLT_MIN);
    float turns = slope * (0.125f + 0.0434f * (1 - slope));
    if (down > across) turns = 0.25f - turns;
    if (v.x < 0) turns = 0.5f - turns;
    return (int)((v.y < 0 ? 1 - turns : turns) * SLICES) % SLICES;
}

// The direction of the longest sum of the slopes in a sixth of a turn, in degrees.
INLINE float dominant_angle(const float2* slices) {
    float2 best = 0;
    for (int first = 0; first < SLICES; ++first) {
        float2 sum = 0;
        for (int i = first; i < first + SLICES / 6; ++i) sum += slices[i % SLICES];
        if (SQUARE(sum.x) + SQUARE(sum.y) > SQUARE(best.x) + SQUARE(best.y)) best = sum;
    }
    const float angle = degrees(atan2(best.y, best.x));
    return angle < 0 ? angle + 360 : angle;
}

// Goes through the places within 6 steps of a keypoint, with a bell of 2.5 steps. `SLOPE` gives the slope at
// `u` and `v` steps.
#define ORIENT(angle, SLOPE)                                                              \
    {                                                                                     \
        const float bell[6] = {1, 0.923116f, 0.726149f, 0.486752f, 0.278037f, 0.135335f}; \
        float2 slices[SLICES] = {0};                                                      \
        for (int v = -5; v <= 5; ++v) {                                                   \
            for (int u = -5; u <= 5; ++u) {                                               \
                if (u * u + v * v >= 36) continue;                                        \
                const float2 slope = bell[abs(u)] * bell[abs(v)] * SLOPE(u, v);           \
                slices[slice_of(slope)] += slope;                                         \
            }                                                                             \
        }                                                                                 \
        angle = dominant_angle(slices);                                                   \
    }

// Where a quadratic through 3 by 3 values, in the order of reading, has its peak. It is not finite if there
// is none.
INLINE float2 peak_of(const float* v) {
    const float2 slope = (float2)(v[5] - v[3], v[7] - v[1]) / 2,
                 bend = (float2)(v[5] + v[3], v[7] + v[1]) - 2 * v[4];
    const float mixed = (v[8] + v[0] - v[2] - v[6]) / 4;
    return (mixed * slope.yx - bend.yx * slope) / (bend.x * bend.y - mixed * mixed);
}

INLINE void add_key(OUT(uint4, keys), int level, int x, int y) {
    const int next = APPEND(keys);
    if (next < ROOM(keys)) AT(keys, 0, next) = (uint4)(level, y, x, 0);
}

INLINE void write_point(OUT(float, points), int row, float2 place, float size, float angle, float strength,
                        int level) {
    const float numbers[6] = {place.x, place.y, size, angle, strength, level};
    for (int i = 0; i < 6; ++i) AT(points, i, row) = numbers[i];
}

// The cosine and the sine of an angle in degrees.
INLINE float2 heading_of(float angle) {
    return (float2)(cospi(angle / 180), sinpi(angle / 180));
}

INLINE float2 turned(float2 v, float2 heading) {
    return (float2)(v.x * heading.x - v.y * heading.y, v.x * heading.y + v.y * heading.x);
}
