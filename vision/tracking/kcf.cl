// Henriques, Caseiro, Martins and Batista's kernelised correlation filter. Each target is one image of the
// batch. Its surroundings are sampled on a grid of SIDE by SIDE, and four features make two complex images of
// that. A model has the spectra of those, then that of the filter, and then a row that starts with a
// `Target`.

typedef struct {
    float left, top, width, height, response, picture;
} Target;

#define TARGET(array, row) *(global Target*)SPAN(array, 0, row, 3)
// The surroundings are so many times as wide as the target.
#define SURROUNDINGS 2.5f

INLINE float2 times(float2 a, float2 b) {
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE float2 conjugate(float2 a) {
    return (float2)(a.x, -a.y);
}

// `boxes` has a `Target` in each row.
KERNEL void take_own_box(IN(float2, boxes), OUT(float2, target)) {
    PLACE(1, 1);
    TARGET(target, 0) = TARGET(boxes, get_global_id(2));
}

// `frames` has the pictures of a batch under each other.
INLINE float3 colour_at(IN(uchar, frames), int2 size, int picture, float u, float v) {
    u = u > 0 ? u < size.x - 1 ? u : size.x - 1 : 0;
    v = v > 0 ? v < size.y - 1 ? v : size.y - 1 : 0;
    const int left = u, top = v;
    float3 sum = 0;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        global const uchar* pixel =
            SPAN(frames, CHANNELS * min(left + i % 2, size.x - 1),
                 min(picture * size.y, ROOM(frames) - size.y) + min(top + i / 2, size.y - 1), CHANNELS);
        sum += (i % 2 ? u - left : left + 1 - u) * (i / 2 ? v - top : top + 1 - v) *
               (float3)(pixel[0], pixel[CHANNELS > 1 ? 1 : 0], pixel[CHANNELS > 1 ? 2 : 0]);
    }
    return sum / 255;
}

// The features are brightness, the length of its slope, and two differences of colours. A window fades them
// out.
KERNEL void sample_features(IN(uchar, frames), int2 size, IN(float2, state), int row, IN(float, window),
                            OUT(float2, first), OUT(float2, second)) {
    PLACE(SIDE, SIDE);
    const Target target = TARGET(state, row);
    const float2 extent = (float2)(target.width, target.height), step = extent * (SURROUNDINGS / SIDE);
    const float2 centre =
        (float2)(target.left, target.top) + extent / 2 - 0.5f + ((float2)(x, y) - (SIDE - 1) / 2.0f) * step;
    float3 mean = 0;
    float2 slope = 0;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        const float2 side = (float2)(i % 2 ? 1 : -1, i / 2 ? 1 : -1), place = centre + side * step / 3;
        const float3 colour = colour_at(PASS(frames), size, target.picture, place.x, place.y);
        mean += colour / 4;
        slope += side * (colour.x + colour.y + colour.z) / 3;
    }
    const float weight = AT(window, x, y);
    AT(first, x, y) =
        weight * (float2)((mean.x + mean.y + mean.z) / 3 - 0.5f, sqrt(slope.x * slope.x + slope.y * slope.y));
    AT(second, x, y) = weight * 2 * (float2)(mean.x - mean.y, mean.z - (mean.x + mean.y) / 2);
}

// The spectrum of the correlation of two sets of features, and the sum of their squares in each row.
KERNEL void correlate(IN(float2, first), IN(float2, second), IN(float2, known_first),
                      IN(float2, known_second), int second_row, OUT(float2, product), OUT(float, squares)) {
    PLACE(SIDE, SIDE);
    AT(product, x, y) = times(AT(first, x, y), conjugate(AT(known_first, x, y))) +
                        times(AT(second, x, y), conjugate(AT(known_second, x, second_row + y)));
    float2 sum = 0;
    for (int u = 0; u < SIDE && x == 0; ++u)
        sum += SQUARE(AT(first, u, y)) + SQUARE(AT(second, u, y)) + SQUARE(AT(known_first, u, y)) +
               SQUARE(AT(known_second, u, second_row + y));
    if (x == 0) AT(squares, y, 0) = sum.x + sum.y;
}

// The Gaussian kernel of their distance at each shift. Both inputs lack the transforms' scale.
KERNEL void apply_bell(IN(float2, correlation), IN(float, squares), float sigma, OUT(float2, likeness)) {
    PLACE(SIDE, SIDE);
    float sum = -2 * AT(correlation, x, y).x;
    for (int i = 0; i < SIDE; ++i) sum += AT(squares, i, 0);
    AT(likeness, x, y) = (float2)(exp(-fmax(sum, 0.0f) / (sigma * sigma * 4 * SQUARE(SIDE * SIDE))), 0);
}

KERNEL void apply_filter(IN(float2, likeness), IN(float2, model), OUT(float2, response)) {
    PLACE(SIDE, SIDE);
    AT(response, x, y) = times(AT(likeness, x, y), AT(model, x, 2 * SIDE + y));
}

// Where a parabola through three values has its peak.
INLINE float peak_offset(float before, float here, float after) {
    const float bend = 2 * here - before - after;
    return bend > 0 ? (after - before) / (2 * bend) : 0;
}

// Moves the target to the highest response. One that is not found stays where it was.
KERNEL void follow_peak(IN(float2, response), IN(float2, model), int2 size, float least, OUT(float2, state)) {
    PLACE(1, 1);
#define RESPONSE(u, v) AT(response, (u) & (SIDE - 1), (v) & (SIDE - 1)).x
    int best = 0;
    float highest = -INFINITY;
    for (int i = 0; i < SIDE * SIDE; ++i) {
        const float value = RESPONSE(i, i / SIDE);
        if (value > highest) highest = value, best = i;
    }
    const int u = (best + SIDE / 2) % SIDE - SIDE / 2, v = (best / SIDE + SIDE / 2) % SIDE - SIDE / 2;
    Target target = TARGET(model, 3 * SIDE);
    target.response = highest / (SIDE * SIDE);
    if (target.response >= least) {
        const float2 shift = (float2)(u + peak_offset(RESPONSE(u - 1, v), highest, RESPONSE(u + 1, v)),
                                      v + peak_offset(RESPONSE(u, v - 1), highest, RESPONSE(u, v + 1)));
        target.left = clamp(target.left + shift.x * target.width * (SURROUNDINGS / SIDE), 1 - target.width,
                            size.x - 1.0f);
        target.top = clamp(target.top + shift.y * target.height * (SURROUNDINGS / SIDE), 1 - target.height,
                           size.y - 1.0f);
    }
    TARGET(state, 0) = target;
}

// `wanted` is the spectrum of the response that the filter should give. A target that is not found teaches
// nothing.
KERNEL void learn(IN(float2, first), IN(float2, second), IN(float2, likeness), IN(float2, wanted),
                  IN(float2, state), IN(float2, old), int has_old, float least, float rate, float lambda,
                  OUT(float2, model)) {
    PLACE(SIDE, SIDE);
    const Target target = TARGET(state, 0);
    const float2 fresh[3] = {AT(first, x, y), AT(second, x, y),
                             AT(wanted, x, y) / (fabs(AT(likeness, x, y).x) + lambda)};
    UNROLL
    for (int i = 0; i < 3; ++i)
        AT(model, x, i * SIDE + y) =
            has_old ? mix(AT(old, x, i * SIDE + y), fresh[i], target.response >= least ? rate : 0) : fresh[i];
    if (y == 0) AT(model, x, 3 * SIDE) = x < 3 ? AT(state, x, 0) : 0;
}

// This sees the states of all the targets as rows of one array.
KERNEL void list_targets(IN(float, states), int2 size, OUT(float, boxes)) {
    PLACE(size.x, size.y);
    if (x == 0 && y == 0) SET_COUNT(boxes, size.y);
    AT(boxes, x, y) = AT(states, x, y);
}
