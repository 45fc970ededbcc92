// Farsiu, Robinson, Elad and Milanfar's fast super-resolution. The frames' pixels are first laid on the fine
// grid where their flows put them. A descent then undoes the blur, with an L1 norm and bilateral total
// variation. Each array has a plane for each channel.

#define FOR_CHANNELS(c) for (int c = 0; c < CHANNELS; ++c)

// Adds the pixel of one frame that lies nearest to each fine pixel. It counts for less the farther off it is,
// and the less it looks like `guess`, the enlarged reference, since the flow may be wrong. `sums` has the
// weights in a further plane.
KERNEL void lay_frame(IN(uchar, frame), IN(float2, flow), int2 coarse, int scale, IN(uchar, guess), int2 size,
                      OUT(float, sums)) {
    PLACE(size.x, size.y);
    const float2 own = ((float2)(x, y) + 0.5f) / scale - 0.5f, place = own + AT(flow, x / scale, y / scale);
    if (!(place.x > -0.5f && place.y > -0.5f && place.x < coarse.x - 0.5f && place.y < coarse.y - 0.5f))
        return;
    const int u = place.x + 0.5f, v = place.y + 0.5f;
    const float2 near = 1 - fabs((float2)(u, v) - place) * scale;
    if (near.x <= 0 || near.y <= 0) return;
    float miss = 0;
    FOR_CHANNELS(c) miss += SQUARE((float)AT(frame, CHANNELS * u + c, v) - AT(guess, CHANNELS * x + c, y));
    const float weight = near.x * near.y / (1 + SQUARE(miss / (CHANNELS * 900)));
    FOR_CHANNELS(c) AT(sums, c * size.x + x, y) += weight * AT(frame, CHANNELS * u + c, v);
    AT(sums, CHANNELS * size.x + x, y) += weight;
}

// Turns the sums into means, and starts the picture from the guess.
KERNEL void start_descent(IN(uchar, guess), int2 size, OUT(float, sums), OUT(float, picture)) {
    PLACE(size.x, size.y);
    FOR_CHANNELS(c) {
        AT(sums, c * size.x + x, y) /= AT(sums, CHANNELS * size.x + x, y) + 1e-9f;
        AT(picture, c * size.x + x, y) = AT(guess, CHANNELS * x + c, y);
    }
}

// The sign, with a ramp so wide around 0 that the descent settles.
INLINE Lanes soft_sign(Lanes value, float ramp) {
    return larger(smaller(value * (1 / ramp), 1), -1);
}

INLINE Lanes blurred(IN(float, src), int plane, int2 size, int x, int y, IN(float, taps), int reach,
                     bool is_down) {
    Lanes sum = 0;
    for (int i = -reach; i <= reach; ++i)
        sum = multiply_add(READ(src, plane, x + (is_down ? 0 : i), y + (is_down ? i : 0)),
                           AT(taps, i + reach, 0), sum);
    return sum;
}

KERNEL void blur_across(IN(float, src), int2 size, IN(float, taps), int reach, OUT(float, result)) {
    PLACE_LANES(size.x, size.y);
    FOR_CHANNELS(c) WRITE(result, c, x, y, blurred(PASS(src), c, size, x, y, PASS(taps), reach, false));
}

KERNEL void find_misses(IN(float, half_blurred), IN(float, seen), int2 size, IN(float, taps), int reach,
                        OUT(float, misses)) {
    PLACE_LANES(size.x, size.y);
    FOR_CHANNELS(c) {
        const Lanes miss =
            blurred(PASS(half_blurred), c, size, x, y, PASS(taps), reach, true) - READ(seen, c, x, y);
        WRITE(misses, c, x, y, READ(seen, CHANNELS, x, y) * soft_sign(miss, 2));
    }
}

KERNEL void descend(IN(float, picture), IN(float, half_blurred), int2 size, IN(float, taps), int reach,
                    float data_step, float smooth_step, float alpha, OUT(float, next)) {
    PLACE_LANES(size.x, size.y);
    float weights[2 * RADIUS + 1] = {1};
    UNROLL
    for (int i = 1; i <= 2 * RADIUS; ++i) weights[i] = weights[i - 1] * alpha;
    FOR_CHANNELS(c) {
        const Lanes own = READ(picture, c, x, y);
        Lanes roughness = 0;
        for (int v = -RADIUS; v <= RADIUS; ++v) {
            UNROLL
            for (int u = -RADIUS; u <= RADIUS; ++u)
                roughness = multiply_add(soft_sign(own - READ(picture, c, x + u, y + v), 2),
                                         weights[abs(u) + abs(v)], roughness);
        }
        WRITE(next, c, x, y,
              own - data_step * blurred(PASS(half_blurred), c, size, x, y, PASS(taps), reach, true) -
                  smooth_step * roughness);
    }
}

KERNEL void join_channels(IN(float, picture), int2 size, OUT(uchar, result)) {
    PLACE(size.x, size.y);
    FOR_CHANNELS(c) AT(result, CHANNELS * x + c, y) = convert_uchar_sat_rte(AT(picture, c * size.x + x, y));
}
