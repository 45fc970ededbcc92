// AKAZE's keypoints, and their modified local difference binary descriptors. `reach` is a level's scale in
// its own pixels.

// The patch of a descriptor spans 10 steps each way, and may be turned.
INLINE int margin_for(int reach) {
    return (int)(14.1422f * reach + 0.5f) + 1;
}

INLINE bool is_peak(IN(float, strengths), int2 size, int margin, int x, int y) {
    if (x < margin || y < margin || x >= size.x - margin || y >= size.y - margin) return false;
    for (int i = 0; i < 9; ++i) {
        if (i != 4 && AT(strengths, x + i % 3 - 1, y + i / 3 - 1) >= AT(strengths, x, y)) return false;
    }
    return true;
}

// Whether a level has a stronger peak within a radius of a place. A level of size 0 has none.
INLINE bool has_rival(IN(float, strengths), int2 size, int reach, int x, int y, int radius, float own) {
    for (int v = max(y - radius, 0); v <= min(y + radius, size.y - 1); ++v) {
        for (int u = max(x - radius, 0); u <= min(x + radius, size.x - 1); ++u) {
            if (AT(strengths, u, v) > own && SQUARE(u - x) + SQUARE(v - y) <= SQUARE(radius) &&
                is_peak(PASS(strengths), size, margin_for(reach), u, v))
                return true;
        }
    }
    return false;
}

INLINE float2 offset_at(IN(float, strengths), int x, int y) {
    float around[9];
    for (int i = 0; i < 9; ++i) around[i] = AT(strengths, x + i % 3 - 1, y + i / 3 - 1);
    return peak_of(around);
}

// `reaches` has those of the finer level and of the coarser one. Either may belong to another octave.
KERNEL void find_keypoints(IN(float, strengths), int2 size, int reach, IN(float, finer), int2 finer_size,
                           IN(float, coarser), int2 coarser_size, int2 reaches, int level, float threshold,
                           OUT(uint4, keys)) {
    PLACE_LANES(size.x, size.y);
    if (count_of(READ(strengths, 0, x, y) > threshold) == 0) return;
    const int up = finer_size.x > size.x ? 2 : 1, down = coarser_size.x < size.x ? 2 : 1;
    for (int u = x; u < min(x + LANES, size.x); ++u) {
        const float own = AT(strengths, u, y);
        if (!(own > threshold) || !is_peak(PASS(strengths), size, margin_for(reach), u, y)) continue;
        const float2 offset = fabs(offset_at(PASS(strengths), u, y));
        if (offset.x <= 1 && offset.y <= 1 && !has_rival(PASS(strengths), size, reach, u, y, reach, own) &&
            !has_rival(PASS(finer), finer_size, reaches.x, u * up, y * up, reach * up, own) &&
            !has_rival(PASS(coarser), coarser_size, reaches.y, u / down, y / down, reaches.y, own))
            add_key(PASS(keys), level, u, y);
    }
}

// A row of `frames` is a keypoint's place in its level, and its heading. `pixel` is the side of the level's
// pixels in the picture.
KERNEL void orient_keypoints(IN(uint4, keys), IN(uint4, sorted), int level, IN(float, strengths),
                             IN(float, slopes), int2 size, int reach, float pixel, float diameter,
                             int is_upright, OUT(float4, frames), OUT(float, points)) {
    PLACE(COUNT(keys), 1);
    if (x == 0) SET_COUNT(points, COUNT(keys));
    const uint4 key = AT(sorted, 0, x);
    if (key.x != level) return;
    const float2 place = (float2)(key.z, key.y) + offset_at(PASS(strengths), key.z, key.y);
    const int2 at = convert_int2(place + 0.5f);
    float angle = 0;
#define SLOPE(u, v)                                          \
    (float2)(AT(slopes, at.x + u * reach, at.y + v * reach), \
             AT(slopes, size.x + at.x + u * reach, at.y + v * reach))
    if (!is_upright) ORIENT(angle, SLOPE)
    AT(frames, 0, x) = (float4)(place, heading_of(angle));
    write_point(PASS(points), x, (place + 0.5f) * pixel - 0.5f, diameter, angle, AT(strengths, key.z, key.y),
                level);
}

// The patch is divided into 2 by 2, 3 by 3 and 4 by 4 cells. Each gets the sums of its brightness and of its
// turned slopes.
#define CELLS 29

KERNEL void sum_cells(IN(uint4, keys), IN(uint4, sorted), int level, IN(float4, frames),
                      IN(float, brightness), IN(float, slopes), int2 size, int reach, OUT(float, cells)) {
    PLACE(CELLS, COUNT(keys));
    if (AT(sorted, 0, y).x != level) return;
    const int across = x < 4    ? 2
                       : x < 13 ? 3
                                : 4,
              cell = x < 4    ? x
                     : x < 13 ? x - 4
                              : x - 13,
              side = across == 2   ? 10
                     : across == 3 ? 7
                                   : 5;
    const float4 frame = AT(frames, 0, y);
    const float2 right = frame.zw * (float)reach, below = (float2)(-right.y, right.x),
                 first = (float2)(cell % across, cell / across) * (float)side - (across * side - 1) / 2.0f;
    float sum = 0;
    float2 slope = 0;
    for (int v = 0; v < side; ++v) {
        for (int u = 0; u < side; ++u) {
            const float2 place = frame.xy + 0.5f + (first.x + u) * right + (first.y + v) * below;
            const int column = border_replicate(place.x, size.x), row = border_replicate(place.y, size.y);
            sum += AT(brightness, column, row);
            slope += (float2)(AT(slopes, column, row), AT(slopes, size.x + column, row));
        }
    }
    slope = turned(slope, (float2)(frame.z, -frame.w));
    AT(cells, x, y) = sum, AT(cells, CELLS + x, y) = slope.x, AT(cells, 2 * CELLS + x, y) = slope.y;
}

KERNEL void compare_cells(IN(uint4, keys), IN(float, cells), IN(uchar2, pairs), OUT(uchar, descriptors)) {
    PLACE(61, COUNT(keys));
    if (x == 0 && y == 0) SET_COUNT(descriptors, COUNT(keys));
    int bits = 0;
    for (int i = 0; i < 8; ++i)
        bits |= (AT(cells, AT(pairs, 8 * x + i, 0).x, y) > AT(cells, AT(pairs, 8 * x + i, 0).y, y)) << i;
    AT(descriptors, x, y) = bits;
}
