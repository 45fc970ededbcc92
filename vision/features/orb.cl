// The levels of the pyramid lie under each other in one atlas. A level is its first row, its width and its
// height.

kernel void place_level(IN(uint4, level), int2 words, int top, OUT(uint4, atlas)) {
    PLACE(words.x, words.y);
    AT(atlas, x, top + y) = AT(level, x, y);
}

// Gives x, y, FAST's score and Harris's measure. Too near its level's edge, a corner scores -1.
kernel void measure_corners(IN(int2, places), int count, IN(int4, levels), int margin, IN(uchar, atlas),
                            IN(uchar, contrasts), OUT(float4, corners)) {
    PLACE(count, 1);
    const int2 p = places[x];
    int4 level = levels[0];
    for (int i = 1; p.y >= level.x + level.z; ++i) level = levels[i];
    corners[x] = (float4)(p.x, p.y, -1, 0);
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
    corners[x] = (float4)(p.x, p.y, AT(contrasts, p.x, p.y), measure * SQUARE(SQUARE(1.0f / (4 * 7 * 255))));
}

// Turns each corner towards the centre of mass of the disc around it.
kernel void orient(IN(int2, places), int count, IN(uchar, atlas), OUT(float, points)) {
    PLACE(count, 1);
    const int2 p = places[x];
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

kernel void describe(IN(int2, places), int count, IN(float, points), IN(uchar, soft), IN(char4, pairs),
                     OUT(uchar, descriptors)) {
    PLACE(32, count);
    const float angle = radians(AT(points, 3, y)), cosine = cos(angle), sine = sin(angle);
    int bits = 0;
    for (int i = 0; i < 8; ++i) {
        const char4 pair = pairs[8 * x + i];
        bits |= (turned_sample(PASS(soft), places[y], pair.xy, cosine, sine) <
                 turned_sample(PASS(soft), places[y], pair.zw, cosine, sine))
                << i;
    }
    AT(descriptors, x, y) = bits;
}
