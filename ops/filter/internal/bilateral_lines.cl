// `weigh_alike` on a CPU, for colours or for a radius that is not compiled in. It takes a line of pixels
// through each tap in turn, so that the loop over the taps need not be unrolled. The sums have the same
// order.

INLINE float likeness_of(float distance, global const float* by_distance, float sharpness) {
    if (!IS_FLOAT && (!HAS_SCALAR_MATHS || (CHANNELS == 1 && !HAS_AVX512))) return by_distance[(int)distance];
    const float power = distance * distance * (-M_LOG2E_F * sharpness);
    return lanewise_exp2(power > -100 ? power : -100) * (power > -100);
}

// Puts a constant border into the lines that start at the column `left`.
INLINE void fill_outside(float* lines, int left, int count, int y, int2 size, float outside) {
    const bool has_row = y >= 0 && y < size.y;
    for (int c = 0; c < CHANNELS; ++c) {
        for (int i = 0; i < -left; ++i) lines[c * LINE + i] = outside;
        for (int i = has_row ? size.x - left : 0; i < count; ++i) lines[c * LINE + i] = outside;
    }
}

// A work-item takes a piece of one row.
KERNEL void bilateral_lines(FUSED(src), int2 size, IN(float, by_distance), IN(float, by_offset), int radius,
                            float sharpness, float outside, FUSED(dst)) {
    const int left = get_global_id(0) * TILE_WIDTH, y = get_global_id(1),
              count = min(TILE_WIDTH, size.x - left);
    float centres[CHANNELS * LINE], lines[CHANNELS * LINE], sums[CHANNELS][TILE_WIDTH] = {0},
                                                            totals[TILE_WIDTH] = {0};
    load_lines(PASS_FUSED(src), left, left + count, size.x, y, centres);
    for (int dy = -radius; dy <= radius; ++dy) {
        load_lines(PASS_FUSED(src), left - radius, left + count + radius, size.x, source_of(y + dy, size.y),
                   lines);
        if (IS_CONSTANT) fill_outside(lines, left - radius, count + 2 * radius, y + dy, size, outside);
        for (int dx = -radius; dx <= radius; ++dx) {
            if (dx * dx + dy * dy > radius * radius) continue;
            const float nearness = AT(by_offset, abs(dx), 0) * AT(by_offset, abs(dy), 0);
            IN_LANES(16)
            for (int x = 0; x < count; ++x) {
                float samples[CHANNELS], distance = 0;
                UNROLL
                for (int c = 0; c < CHANNELS; ++c) {
                    samples[c] = lines[c * LINE + x + radius + dx];
                    distance += fabs(samples[c] - centres[c * LINE + x]);
                }
                const float weight = nearness * likeness_of(distance, by_distance, sharpness);
                UNROLL
                for (int c = 0; c < CHANNELS; ++c) sums[c][x] += weight * samples[c];
                totals[x] += weight;
            }
        }
    }
    for (int x = 0; x < count; ++x) {
        Sample pixel[CHANNELS];
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) {
            const float mean = sums[c][x] / totals[x];
            pixel[c] = IS_FLOAT ? mean : round_within(mean, 0.0f, 255.0f);
        }
        STORE(dst, left + x, y, pixel);
    }
}
