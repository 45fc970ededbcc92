// The arithmetic of `look_up_cube` on a CPU, whose vectors would gather 24 numbers for each pixel. Here only
// the cells are found in vectors. Each pixel then loads its corners as whole colours.
#define CHUNK 256

// A work-item takes so many `rows`.
KERNEL void cube_lines(FUSED(src), int2 size, int rows, IN(float, cube), int side, float white, FUSED(dst)) {
    int cells[3][CHUNK];
    float past[3][CHUNK], alphas[CHUNK];
    float4 colours[CHUNK];
    for (int y = get_global_id(0) * rows, end = y + min(rows, size.y - y); y < end; ++y) {
        for (int left = 0, count; count = min(CHUNK, size.x - left), count > 0; left += count) {
            IN_VECTORS
            for (int x = 0; x < count; ++x) {
                float pixel[CHANNELS];
                LOAD(src, left + x, y, pixel);
                UNROLL
                for (int c = 0; c < 3; ++c) {
                    const float level = pixel[c] / white,
                                place = (level > 0 ? level < 1 ? level : 1 : 0) * (side - 1);
                    cells[c][x] = min((int)place, side - 2);
                    past[c][x] = place - cells[c][x];
                }
                alphas[x] = pixel[CHANNELS - 1];
            }
            for (int x = 0; x < count; ++x) {
                const float red = past[0][x], green = past[1][x], blue = past[2][x];
                float4 sum = 0;
                UNROLL
                for (int corner = 0; corner < 4; ++corner) {
                    const global float* const pair =
                        SPAN(cube, 3 * cells[0][x],
                             (cells[2][x] + corner / 2) * side + cells[1][x] + corner % 2, 6);
                    const float4 low = vload4(0, pair), high = vload4(0, pair + 2).yzww;
                    sum += (corner % 2 ? green : 1 - green) * (corner / 2 ? blue : 1 - blue) *
                           (low + (high - low) * red);
                }
                colours[x] = sum;
            }
            IN_VECTORS
            for (int x = 0; x < count; ++x) {
                float pixel[CHANNELS];
                UNROLL
                for (int c = 0; c < CHANNELS; ++c)
                    pixel[c] = c < 3 ? ((float*)colours)[4 * x + c] * white : alphas[x];
                STORE(dst, left + x, y, pixel);
            }
        }
    }
}
