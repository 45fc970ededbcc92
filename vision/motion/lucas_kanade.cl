// A group of GROUP work-items follows one point, and shares its window of WIDTH by HEIGHT.
#define EACH ((WIDTH * HEIGHT + GROUP - 1) / GROUP)
#define FOR_OWN_PIXELS(i, n) \
    UNROLL_OWN for (int i = 0, n = get_local_id(0); i < EACH; ++i, n += GROUP) if (n < WIDTH * HEIGHT)
#if EACH <= 16
#define UNROLL_OWN UNROLL
#else
#define UNROLL_OWN
#endif

INLINE int mirrored(int i, int length) {
    if ((uint)i < length) return i;
    const int period = max(2 * length - 2, 1), within = abs(i) % period;
    return min(within, period - within);
}

// Every work-item gets the same bits, so that all leave a loop together.
INLINE float4 group_sum(local float4* parts, float4 own) {
#if GROUP > 1
    barrier(CLK_LOCAL_MEM_FENCE);
    parts[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    own = 0;
    UNROLL
    for (int i = 0; i < GROUP; ++i) own += parts[i];
#endif
    return own;
}

// A window's first pixel, and the weights of the four around it, which add up to 2^14.
typedef struct {
    int2 corner;
    int4 weights;
    bool is_near;
} Spot;

INLINE Spot spot_at(float2 centre, int2 size) {
    const float2 start = centre - (float2)(WIDTH - 1, HEIGHT - 1) * 0.5f, whole = floor(start),
                 f = start - whole;
    Spot spot = {
        convert_int2_sat(whole),
        convert_int4_sat_rte((float4)((1 - f.x) * (1 - f.y), f.x * (1 - f.y), (1 - f.x) * f.y, 0) * 16384),
        whole.x >= -WIDTH && whole.y >= -HEIGHT && whole.x < size.x && whole.y < size.y};
    spot.weights.w = 16384 - spot.weights.x - spot.weights.y - spot.weights.z;
    return spot;
}

INLINE int weighed(int4 samples, int4 weights, int bits) {
    const int4 terms = samples * weights;
    return (terms.x + terms.y + terms.z + terms.w + (1 << (bits - 1))) >> bits;
}

#if GROUP > 1
// In 32nds of a level.
INLINE int level_at(IN(uchar, image), int2 size, Spot spot, int n) {
    const int x = spot.corner.x + n % WIDTH, y = spot.corner.y + n / WIDTH;
    const int left = mirrored(x, size.x), right = mirrored(x + 1, size.x), top = mirrored(y, size.y),
              bottom = mirrored(y + 1, size.y);
    return weighed((int4)(AT(image, left, top), AT(image, right, top), AT(image, left, bottom),
                          AT(image, right, bottom)),
                   spot.weights, 9);
}

INLINE int4 four_from(IN(uchar, image), int4 columns, int row) {
    return (int4)(AT(image, columns.x, row), AT(image, columns.y, row), AT(image, columns.z, row),
                  AT(image, columns.w, row));
}

// Scharr's gradient, which is 0 outside the image.
INLINE int2 gradient_at(IN(uchar, image), int2 size, Spot spot, int n) {
    const int x = spot.corner.x + n % WIDTH, y = spot.corner.y + n / WIDTH;
    const int4 columns = (int4)(mirrored(x - 1, size.x), mirrored(x, size.x), mirrored(x + 1, size.x),
                                mirrored(x + 2, size.x));
    const int4 a = four_from(PASS(image), columns, mirrored(y - 1, size.y)),
               b = four_from(PASS(image), columns, mirrored(y, size.y));
    const int4 c = four_from(PASS(image), columns, mirrored(y + 1, size.y)),
               d = four_from(PASS(image), columns, mirrored(y + 2, size.y));
    const int4 upper = 3 * (a + c) + 10 * b, lower = 3 * (b + d) + 10 * c;
    const int4 across = (int4)(upper.zw - upper.xy, lower.zw - lower.xy);
    const int4 down =
        3 * (int4)((c - a).xy + (c - a).zw, (d - b).xy + (d - b).zw) + 10 * (int4)((c - a).yz, (d - b).yz);
    const int4 inside = as_uint4((int4)(x, x + 1, x, x + 1)) < (uint4)size.x &
                        as_uint4((int4)(y, y, y + 1, y + 1)) < (uint4)size.y;
    return (int2)(weighed(across & inside, spot.weights, 14), weighed(down & inside, spot.weights, 14));
}

// A work-item's share of the window in the first picture.
typedef struct {
    float levels[EACH];
    float2 gradients[EACH];
} Window;

// Gives its share of the sums of the gradients' products.
INLINE float4 take_window(IN(uchar, image), int2 size, Spot spot, Window* window) {
    float4 sums = 0;
    FOR_OWN_PIXELS(i, n) {
        window->levels[i] = spot.is_near ? level_at(PASS(image), size, spot, n) : 0;
        window->gradients[i] = convert_float2(spot.is_near ? gradient_at(PASS(image), size, spot, n) : 0);
        sums.xyz += window->gradients[i].xxy * window->gradients[i].xyy;
    }
    return sums;
}

// Its share of the sums of the differences times the gradients, and of their sizes.
INLINE float4 compare_window(IN(uchar, image), int2 size, Spot spot, const Window* window) {
    float4 sums = 0;
    FOR_OWN_PIXELS(i, n) {
        const float difference = spot.is_near ? level_at(PASS(image), size, spot, n) - window->levels[i] : 0;
        sums.xyz += (float3)(difference * window->gradients[i], fabs(difference));
    }
    return sums;
}
#else
// A lone work-item copies the window and a margin into a patch, and goes through that as one line, 16 cells
// at a time.
#define STRIDE (WIDTH + 3)
#define VECTORS ((STRIDE * HEIGHT + 15) / 16)
#define SLOPE_VECTORS (VECTORS + STRIDE / 16 + 2)
#define PATCH_BYTES (16 * SLOPE_VECTORS + 2 * STRIDE + 18)
#define CELLS(i) (16 * (i) + (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define CELLS_FROM(line, offset) convert_int16(vload16(i, (line) + (offset)))
#define WEIGHED(line, bits)                                                                        \
    convert_float16((CELLS_FROM(line, 0) * spot.weights.x + CELLS_FROM(line, 1) * spot.weights.y + \
                     CELLS_FROM(line, STRIDE) * spot.weights.z +                                   \
                     CELLS_FROM(line, STRIDE + 1) * spot.weights.w + (1 << (bits - 1))) >>         \
                    bits)

// The margin's cells count as 0, and the others as 1.
typedef struct {
    float16 levels[VECTORS], across[VECTORS], down[VECTORS], counts[VECTORS];
} Window;

INLINE bool has_margin(int2 size, Spot spot) {
    return spot.corner.x >= 1 && spot.corner.y >= 1 && spot.corner.x + STRIDE + 15 <= size.x &&
           spot.corner.y + HEIGHT + 2 <= size.y;
}

INLINE void copy_patch(IN(uchar, image), int2 size, Spot spot, uchar* patch) {
    for (int i = STRIDE * (HEIGHT + 3); i < PATCH_BYTES; ++i) patch[i] = 0;
    for (int y = 0; y < HEIGHT + 3; ++y) {
        if (has_margin(size, spot)) {
            UNROLL
            for (int x = 0; x < STRIDE; x += 16)
                vstore16(vload16(0, SPAN(image, spot.corner.x - 1 + x, spot.corner.y - 1 + y, 16)), 0,
                         patch + y * STRIDE + x);
            continue;
        }
        const int row = mirrored(spot.corner.y - 1 + y, size.y);
        for (int x = 0; x < STRIDE; ++x)
            patch[y * STRIDE + x] = AT(image, mirrored(spot.corner.x - 1 + x, size.x), row);
    }
}

INLINE float sum_of(float16 v) {
    const float4 four = v.lo.lo + v.lo.hi + (v.hi.lo + v.hi.hi);
    return four.x + four.y + (four.z + four.w);
}

INLINE float4 take_window(IN(uchar, image), int2 size, Spot spot, Window* window) {
    if (!spot.is_near) return 0;
    uchar patch[PATCH_BYTES];
    int across[16 * SLOPE_VECTORS], down[16 * SLOPE_VECTORS];
    copy_patch(PASS(image), size, spot, patch);
    // Scharr's gradient, which is 0 outside the image.
    for (int i = 0; i < SLOPE_VECTORS; ++i) {
        const int16 falling = CELLS_FROM(patch, 2 * STRIDE + 2) - CELLS_FROM(patch, 0),
                    rising = CELLS_FROM(patch, 2) - CELLS_FROM(patch, 2 * STRIDE);
        const int16 inside = has_margin(size, spot)
                                 ? -1
                                 : as_uint16(spot.corner.x + CELLS(i) % STRIDE) < (uint)size.x &
                                       as_uint16(spot.corner.y + CELLS(i) / STRIDE) < (uint)size.y;
        vstore16(3 * (falling + rising) + 10 * (CELLS_FROM(patch, STRIDE + 2) - CELLS_FROM(patch, STRIDE)) &
                     inside,
                 i, across);
        vstore16(
            3 * (falling - rising) + 10 * (CELLS_FROM(patch, 2 * STRIDE + 1) - CELLS_FROM(patch, 1)) & inside,
            i, down);
    }
    float16 xx = 0, xy = 0, yy = 0;
    for (int i = 0; i < VECTORS; ++i) {
        const float16 counts = window->counts[i] =
            convert_float16(-(CELLS(i) % STRIDE < WIDTH & CELLS(i) < STRIDE * HEIGHT));
        const float16 gx = window->across[i] = WEIGHED(across, 14) * counts,
                      gy = window->down[i] = WEIGHED(down, 14) * counts;
        window->levels[i] = WEIGHED(patch + STRIDE + 1, 9);
        xx += gx * gx;
        xy += gx * gy;
        yy += gy * gy;
    }
    return (float4)(sum_of(xx), sum_of(xy), sum_of(yy), 0);
}

INLINE float4 compare_window(IN(uchar, image), int2 size, Spot spot, const Window* window) {
    if (!spot.is_near) return 0;
    uchar patch[PATCH_BYTES];
    copy_patch(PASS(image), size, spot, patch);
    float16 x = 0, y = 0, sizes = 0;
    for (int i = 0; i < VECTORS; ++i) {
        const float16 difference = WEIGHED(patch + STRIDE + 1, 9) - window->levels[i];
        x += difference * window->across[i];
        y += difference * window->down[i];
        sizes += fabs(difference) * window->counts[i];
    }
    return (float4)(sum_of(x), sum_of(y), sum_of(sizes), 0);
}
#endif

// One level of the pyramid. `moved` has the level above's result, unless this is the top.
KERNEL void follow(IN(uchar, previous), IN(uchar, next), int2 size, IN(float, points), int level, int is_top,
                   int iterations, float epsilon, float least_eigenvalue, OUT(float2, moved),
                   OUT(uchar, status), OUT(float, errors), local float4* parts) {
    const int point = get_global_id(1), count = COUNT(points);
    if (point >= count) return;
    const float2 origin = (float2)(AT(points, 0, point), AT(points, 1, point)) / (1 << level);
    float2 place = is_top ? origin : 2 * AT(moved, 0, point);
#if GROUP > 1
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif

    Window window;
    const float4 a =
        group_sum(parts, take_window(PASS(previous), size, spot_at(origin, size), &window)) * 0x1p-20f;
    const float determinant = a.x * a.z - a.y * a.y;
    const float eigenvalue = (a.x + a.z - sqrt(SQUARE(a.x - a.z) + 4 * a.y * a.y)) / (2 * WIDTH * HEIGHT);
    bool is_found = eigenvalue >= least_eigenvalue && determinant >= FLT_EPSILON;

    // The last turn only measures what difference is left.
    float2 last_step = 0;
    float error = 0;
    bool is_settled = iterations == 0;
    for (int turn = 0; is_found && (level == 0 || !is_settled); ++turn) {
        const Spot spot = spot_at(place, size);
        is_found = spot.is_near;
        const float4 sums = group_sum(parts, compare_window(PASS(next), size, spot, &window));
        error = sums.z / (32 * WIDTH * HEIGHT);
        if (is_settled) break;
        const float2 b = sums.xy * 0x1p-20f,
                     step = (float2)(a.y * b.y - a.z * b.x, a.y * b.x - a.x * b.y) / determinant;
        const bool is_small = dot(step, step) <= epsilon * epsilon;
        const bool swings = !is_small && turn > 0 && all(fabs(step + last_step) < 0.01f);
        place += swings ? step / 2 : step;
        is_settled = is_small || swings || turn + 1 == iterations;
        last_step = step;
    }
    if (get_local_id(0) != 0) return;
    if (point == 0) SET_COUNT(moved, count), SET_COUNT(status, count), SET_COUNT(errors, count);
    AT(moved, 0, point) = place;
    AT(status, 0, point) = is_found;
    AT(errors, 0, point) = is_found ? error : 0;
}
