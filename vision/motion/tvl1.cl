// Zach, Pock and Bischof's method. It takes turns to move the flow towards what the pictures ask for, and to
// smooth it through four dual planes: two for each plane of the flow.

// Each pixel's level and slopes, side by side for `linearise` to gather.
KERNEL void add_slopes(IN(float, picture), int2 size, OUT(float4, sloped)) {
    PLACE(size.x, size.y);
    AT(sloped, x, y) =
        (float4)(AT(picture, x, y),
                 (AT(picture, min(x + 1, size.x - 1), y) - AT(picture, max(x - 1, 0), y)) / 2,
                 (AT(picture, x, min(y + 1, size.y - 1)) - AT(picture, x, max(y - 1, 0))) / 2, 0);
}

// Catmull and Rom's weights for the four pixels around a place.
INLINE float4 cubic_weights(float t) {
    return (((float4)(-0.5f, 1.5f, -1.5f, 0.5f) * t + (float4)(1, -2.5f, 2, -0.5f)) * t +
            (float4)(-0.5f, 0, 0.5f, 0)) *
               t +
           (float4)(0, 1, 0, 0);
}

// The difference between the pictures, as a linear function of the flow: its slopes, and its value at no
// motion. It is 0 where the flow leaves the picture.
KERNEL void linearise(IN(float, first), IN(float4, second), int2 size, IN(float, flow), OUT(float, terms)) {
    PLACE(size.x, size.y);
    const float u = AT(flow, x, y), v = AT(flow, size.x + x, y);
    float4 seen = 0;
    if (x + u >= 0 && y + v >= 0 && x + u <= size.x - 1 && y + v <= size.y - 1) {
        const int left = x + u, top = y + v;
        const float4 across = cubic_weights(x + u - left), down = cubic_weights(y + v - top);
        const int4 columns =
            (int4)(max(left - 1, 0), left, min(left + 1, size.x - 1), min(left + 2, size.x - 1));
        UNROLL
        for (int i = 0; i < 4; ++i) {
            global const float4* row = SPAN(second, 0, border_replicate(top + i - 1, size.y), size.x);
            seen += ((const float*)&down)[i] * (across.x * row[columns.x] + across.y * row[columns.y] +
                                                across.z * row[columns.z] + across.w * row[columns.w]);
        }
        seen.x -= AT(first, x, y) + seen.y * u + seen.z * v;
    }
    AT(terms, x, y) = seen.y;
    AT(terms, size.x + x, y) = seen.z;
    AT(terms, 2 * size.x + x, y) = seen.x;
}

INLINE Lanes median_of_five(const Lanes* v) {
    const Lanes low = larger(smaller(v[0], v[1]), smaller(v[2], v[3])),
                high = smaller(larger(v[0], v[1]), larger(v[2], v[3]));
    return larger(smaller(low, high), smaller(larger(low, high), v[4]));
}

// Takes out stray values, with the median of the medians of five rows.
KERNEL void take_medians(IN(float, flow), int2 size, OUT(float, filtered)) {
    PLACE_LANES(size.x, size.y);
    for (int plane = 0; plane < 2; ++plane) {
        Lanes rows[5], row[5];
        UNROLL
        for (int i = 0; i < 25; ++i) {
            row[i % 5] = READ(flow, plane, x + i % 5 - 2, y + i / 5 - 2);
            if (i % 5 == 4) rows[i / 5] = median_of_five(row);
        }
        WRITE(filtered, plane, x, y, median_of_five(rows));
    }
}

INLINE void next_flow_at(IN(float, terms), IN(float, flow), IN(float, duals), int2 size, int x, int y,
                         float lambda, float theta, Lanes* next) {
    const Lanes slopes[2] = {READ(terms, 0, x, y), READ(terms, 1, x, y)},
                own[2] = {READ(flow, 0, x, y), READ(flow, 1, x, y)};
    const Lanes difference = READ(terms, 2, x, y) + slopes[0] * own[0] + slopes[1] * own[1];
    const Lanes step =
        larger(smaller(difference / (SQUARE(slopes[0]) + SQUARE(slopes[1]) + 1e-9f), lambda * theta),
               -lambda * theta);
    UNROLL
    for (int i = 0; i < 2; ++i) {
        const Lanes divergence =
            READ(duals, 2 * i, x, y) - kept_if(COLUMNS > 0, READ(duals, 2 * i, x - 1, y)) +
            READ(duals, 2 * i + 1, x, y) - READ(duals, 2 * i + 1, x, y - 1) * (y > 0 ? 1.0f : 0.0f);
        next[i] = own[i] - step * slopes[i] + theta * divergence;
    }
}

// The duals need the new flow of two neighbours. Working that out again is quicker than a second pass.
KERNEL void take_a_turn(IN(float, terms), IN(float, flow), IN(float, duals), int2 size, float tau,
                        float lambda, float theta, OUT(float, next_flow), OUT(float, next_duals)) {
    PLACE_LANES(size.x, size.y);
    Lanes here[2], right[2], below[2];
    next_flow_at(PASS(terms), PASS(flow), PASS(duals), size, x, y, lambda, theta, here);
    next_flow_at(PASS(terms), PASS(flow), PASS(duals), size, x + 1, y, lambda, theta, right);
    next_flow_at(PASS(terms), PASS(flow), PASS(duals), size, x, min(y + 1, size.y - 1), lambda, theta, below);
    UNROLL
    for (int i = 0; i < 2; ++i) {
        const Lanes dx = kept_if(COLUMNS < size.x - 1, right[i] - here[i]) * (tau / theta),
                    dy = (below[i] - here[i]) * (tau / theta);
        const Lanes scale = 1 / (1 + sqrt(dx * dx + dy * dy));
        WRITE(next_flow, i, x, y, here[i]);
        WRITE(next_duals, 2 * i, x, y, (READ(duals, 2 * i, x, y) + dx) * scale);
        WRITE(next_duals, 2 * i + 1, x, y, (READ(duals, 2 * i + 1, x, y) + dy) * scale);
    }
}
