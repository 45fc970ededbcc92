// The levels of the pyramid lie under each other in one atlas. A row of `levels` is its first row there, its
// width, its height, and how many points it may give.

// Gives each corner's level, its contrast and the bits of Harris's measure, and counts the contrasts of each
// level. Too near its level's edge, a corner has the contrast 0, and is never taken.
KERNEL void measure_corners(IN(int2, places), IN(int4, levels), int margin, IN(uchar, atlas),
                            IN(uchar, contrasts), OUT(int4, corners), OUT(int, histograms)) {
    PLACE(COUNT(places), 1);
    const int2 p = AT(places, 0, x);
    int index = 0;
    int4 level = AT(levels, 0, 0);
    while (p.y >= level.x + level.z) level = AT(levels, 0, ++index);
    AT(corners, 0, x) = 0;
    if (p.x < margin || p.x >= level.y - margin || p.y < level.x + margin ||
        p.y >= level.x + level.z - margin)
        return;
    int xx = 0, yy = 0, xy = 0;
    for (int v = p.y - 3; v <= p.y + 3; ++v) {
        UNROLL
        for (int i = -3; i <= 3; ++i) {
            const int u = p.x + i;
            const int falling = AT(atlas, u + 1, v + 1) - AT(atlas, u - 1, v - 1),
                      rising = AT(atlas, u + 1, v - 1) - AT(atlas, u - 1, v + 1);
            const int dx = 2 * (AT(atlas, u + 1, v) - AT(atlas, u - 1, v)) + falling + rising;
            const int dy = 2 * (AT(atlas, u, v + 1) - AT(atlas, u, v - 1)) + falling - rising;
            xx += dx * dx;
            yy += dy * dy;
            xy += dx * dy;
        }
    }
    const float measure = (float)xx * yy - (float)xy * xy - 0.04f * SQUARE((float)xx + yy);
    const int contrast = AT(contrasts, p.x, p.y);
    AT(corners, 0, x) = (int4)(index, contrast, as_int(measure * SQUARE(SQUARE(1.0f / (4 * 7 * 255)))), 0);
    atomic_inc(&AT(histograms, contrast, index));
}

// A level takes twice as many candidates as it wants by their contrast, with all that tie. Its row of
// `shares` is the least contrast, the candidates, and how many of them it gives.
KERNEL void share_out(IN(int4, levels), IN(int, histograms), OUT(int4, shares)) {
    PLACE(ROOM(levels), 1);
    const int wanted = AT(levels, 0, x).w;
    int least = 256, enough = 0;
    UNROLL
    for (int contrast = 255; contrast > 0; --contrast) {
        const int more = AT(histograms, contrast, x);
        if (enough / 2 < wanted) least = contrast, enough += more;
    }
    AT(shares, 0, x) = (int4)(least, enough, min(enough, wanted), 0);
}

// A key sorts by level, then strongest first, then in the order of reading. The bits of a float are turned so
// that a greater one gives a smaller number.
KERNEL void key_candidates(IN(int2, places), IN(int4, corners), IN(int4, shares), OUT(uint4, keys)) {
    PLACE(COUNT(places), 1);
    const int4 corner = AT(corners, 0, x);
    if (corner.y < AT(shares, 0, corner.x).x) return;
    const int next = APPEND(keys);
    AT(keys, 0, next) = (uint4)(corner.x, corner.z < 0 ? corner.z : corner.z ^ INT_MAX, x, 0);
}

// Takes the best candidates of each level.
KERNEL void list_points(IN(uint4, keys), IN(uint4, sorted), IN(int2, places), IN(int4, corners),
                        IN(int4, levels), IN(float, scales), IN(int4, shares), int patch, OUT(int2, centres),
                        OUT(float, points), OUT(uchar, descriptors)) {
    PLACE(COUNT(keys), 1);
    const int level = AT(sorted, 0, x).x, index = AT(sorted, 0, x).z;
    int rank = x, next = 0, total = 0;
    for (int i = 0; i < ROOM(levels); ++i) {
        const int4 share = AT(shares, 0, i);
        if (i < level) rank -= share.y, next += share.z;
        total += share.z;
    }
    if (x == 0) SET_COUNT(points, total), SET_COUNT(descriptors, total);
    next += rank;
    if (rank >= AT(shares, 0, level).z || next >= ROOM(points)) return;
    const int2 p = AT(centres, 0, next) = AT(places, 0, index);
    const float scale = AT(scales, level, 0);
    AT(points, 0, next) = p.x * scale;
    AT(points, 1, next) = (p.y - AT(levels, 0, level).x) * scale;
    AT(points, 2, next) = patch * scale;
    AT(points, 4, next) = as_float(AT(corners, 0, index).z);
    AT(points, 5, next) = level;
}

// Turns each corner towards the centre of mass of the disc around it.
KERNEL void orient(IN(int2, centres), IN(uchar, atlas), OUT(float, points)) {
    PLACE(COUNT(points), 1);
    const int2 p = AT(centres, 0, x);
    int across = 0, down = 0;
    for (int dy = -15; dy <= 15; ++dy) {
        UNROLL
        for (int dx = -15; dx <= 15; ++dx) {
            const int larger = max(abs(dx), abs(dy));
            const int level = dx * dx + dy * dy - larger < 225 ? AT(atlas, p.x + dx, p.y + dy) : 0;
            across += dx * level;
            down += dy * level;
        }
    }
    const float angle = degrees(atan2((float)down, (float)across));
    AT(points, 3, x) = angle < 0 ? angle + 360 : angle;
}

INLINE int turned_sample(IN(uchar, soft), int2 centre, char2 offset, float cosine, float sine) {
    return AT(soft, centre.x + convert_int_rte(offset.x * cosine - offset.y * sine),
              centre.y + convert_int_rte(offset.x * sine + offset.y * cosine));
}

KERNEL void describe(IN(int2, centres), IN(float, points), IN(uchar, soft), IN(char4, pairs),
                     OUT(uchar, descriptors)) {
    PLACE(32, COUNT(points));
    const float angle = radians(AT(points, 3, y)), cosine = cos(angle), sine = sin(angle);
    int bits = 0;
    for (int i = 0; i < 8; ++i) {
        const char4 pair = AT(pairs, 8 * x + i, 0);
        bits |= (turned_sample(PASS(soft), AT(centres, 0, y), pair.xy, cosine, sine) <
                 turned_sample(PASS(soft), AT(centres, 0, y), pair.zw, cosine, sine))
                << i;
    }
    AT(descriptors, x, y) = bits;
}
