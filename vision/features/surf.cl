// Bay, Tuytelaars and Van Gool's speeded-up robust features, on an integral image. An octave has a sample at
// every `step` pixels, and a plane for each of its layers. A filter is three lobes wide.

INLINE int lobe_of(int step, int layer) {
    return 2 * step * (layer + 1) + 1;
}

// The sum of a box that lies inside.
INLINE float box_at(IN(uint, sums), int left, int top, int width, int height) {
    return as_int(AT(sums, left + width, top + height) - AT(sums, left + width, top) -
                  AT(sums, left, top + height) + AT(sums, left, top));
}

// The determinant of the Hessian, from the means of the lobes. It is 0 where the filter leaves the picture.
KERNEL void filter_boxes(IN(uint, sums), int2 picture, int step, int layer, int2 size,
                         OUT(float, strengths)) {
    PLACE(size.x, size.y);
    const int lobe = lobe_of(step, layer), reach = 3 * lobe / 2, wide = 2 * lobe - 1, u = x * step,
              v = y * step;
    float strength = 0;
    if (u >= reach && v >= reach && u + reach < picture.x && v + reach < picture.y) {
#define BOX(left, top, width, height) box_at(PASS(sums), u + (left), v + (top), width, height)
        const float xx = BOX(-reach, 1 - lobe, 3 * lobe, wide) - 3 * BOX(-lobe / 2, 1 - lobe, lobe, wide),
                    yy = BOX(1 - lobe, -reach, wide, 3 * lobe) - 3 * BOX(1 - lobe, -lobe / 2, wide, lobe),
                    xy = BOX(-lobe, -lobe, lobe, lobe) + BOX(1, 1, lobe, lobe) - BOX(1, -lobe, lobe, lobe) -
                         BOX(-lobe, 1, lobe, lobe);
        strength = xx * yy / SQUARE((float)lobe * wide) - 0.81f * SQUARE(xy / (lobe * lobe));
    }
    AT(strengths, layer * size.x + x, y) = strength;
}

// The offset of a peak along x, y and the layers.
INLINE float3 offset_in(IN(float, strengths), int2 size, int layer, int x, int y) {
    float around[9];
    for (int i = 0; i < 9; ++i) around[i] = AT(strengths, layer * size.x + x + i % 3 - 1, y + i / 3 - 1);
    const float below = AT(strengths, (layer - 1) * size.x + x, y),
                above = AT(strengths, (layer + 1) * size.x + x, y);
    return (float3)(peak_of(around), (above - below) / (2 * (2 * around[4] - above - below)));
}

KERNEL void find_blobs(IN(float, strengths), int2 size, int step, int layer, int level, float threshold,
                       OUT(uint4, keys)) {
    const int margin = 3 * lobe_of(step, layer + 1) / 2 / step + 2;
    PLACE(size.x - margin, size.y - margin);
    const float own = AT(strengths, layer * size.x + x, y);
    if (x < margin || y < margin || !(own > threshold)) return;
    for (int i = 0; i < 27; ++i) {
        if (i != 13 && AT(strengths, (layer + i / 9 - 1) * size.x + x + i % 3 - 1, y + i / 3 % 3 - 1) >= own)
            return;
    }
    const float3 offset = fabs(offset_in(PASS(strengths), size, layer, x, y));
    if (offset.x <= 1 && offset.y <= 1) add_key(PASS(keys), level, x, y);
}

// Haar's wavelets along x and y, which reach so far each way. They are 0 where they leave the picture.
INLINE float2 wavelets_at(IN(uint, sums), int2 picture, float2 place, int reach) {
    const int u = floor(place.x) + 1, v = floor(place.y) + 1;
    if (u < reach || v < reach || u + reach > picture.x || v + reach > picture.y) return 0;
    const float all = box_at(PASS(sums), u - reach, v - reach, 2 * reach, 2 * reach);
    return 2 * (float2)(box_at(PASS(sums), u, v - reach, reach, 2 * reach),
                        box_at(PASS(sums), u - reach, v, 2 * reach, reach)) -
           all;
}

// A filter of 9 pixels stands for a Gaussian of 1.2.
#define SCALE_OF(side) ((side) * (1.2f / 9))

KERNEL void orient_blobs(IN(uint4, keys), IN(uint4, sorted), IN(uint, sums), int2 picture,
                         IN(float, strengths), int2 size, int step, int first_level, int layers,
                         int is_upright, OUT(float, points)) {
    PLACE(COUNT(keys), 1);
    if (x == 0) SET_COUNT(points, COUNT(keys));
    const uint4 key = AT(sorted, 0, x);
    const int layer = (int)key.x - first_level + 1;
    if (layer < 1 || layer > layers) return;
    const float3 offset = offset_in(PASS(strengths), size, layer, key.z, key.y);
    const float2 place = ((float2)(key.z, key.y) + offset.xy) * (float)step;
    const float side = 3 * (lobe_of(step, layer) + 2 * step * offset.z), scale = SCALE_OF(side);
    float angle = 0;
#define WAVELETS(u, v) wavelets_at(PASS(sums), picture, place + scale * (float2)(u, v), 2 * scale + 0.5f)
    if (!is_upright) ORIENT(angle, WAVELETS)
    write_point(PASS(points), x, place, side, angle, AT(strengths, layer * size.x + key.z, key.y), key.x);
}

// The patch has 4 by 4 regions of 5 by 5 samples. A region gets the sums of its turned wavelets and of their
// sizes. In the extended form each sum is split by the sign of the other wavelet.
KERNEL void sum_regions(IN(float, points), IN(uint, sums), int2 picture, int per_region,
                        OUT(float, descriptors)) {
    PLACE(16, COUNT(points));
    if (x == 0 && y == 0) SET_COUNT(descriptors, COUNT(points));
    const float2 place = (float2)(AT(points, 0, y), AT(points, 1, y)), heading = heading_of(AT(points, 3, y));
    const float scale = SCALE_OF(AT(points, 2, y));
    float totals[8] = {0};
    for (int i = 0; i < 25; ++i) {
        const float2 steps = (float2)(x % 4 * 5 + i % 5, x / 4 * 5 + i / 5) - 9.5f;
        const float2 own =
            turned(wavelets_at(PASS(sums), picture, place + turned(steps, heading) * scale, scale + 0.5f),
                   (float2)(heading.x, -heading.y)) *
            exp(-(SQUARE(steps.x) + SQUARE(steps.y)) / (2 * SQUARE(3.3f)));
        const int across = per_region > 4 && own.y < 0 ? 4 : 0, down = per_region > 4 && own.x < 0 ? 6 : 2;
        totals[across] += own.x, totals[across + 1] += fabs(own.x), totals[down] += own.y,
            totals[down + 1] += fabs(own.y);
    }
    for (int i = 0; i < per_region; ++i) AT(descriptors, x * per_region + i, y) = totals[i];
}

KERNEL void normalise_rows(int columns, OUT(float, descriptors)) {
    PLACE(COUNT(descriptors), 1);
    float sum = FLT_MIN;
    for (int i = 0; i < columns; ++i) sum += SQUARE(AT(descriptors, i, x));
    for (int i = 0; i < columns; ++i) AT(descriptors, i, x) /= sqrt(sum);
}
