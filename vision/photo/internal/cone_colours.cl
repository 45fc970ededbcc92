/// Undoes cone_mosaic. Each pixel keeps its own brightness, and takes its colour from the cones around it.
/// @internal
/// @types T = f32
/// @window src radius=3
OP uchar3 cone_colours(Window src, Position p) {
    // A binomial bell, which gives the even and the odd places the same weight.
    const float bell[7] = {1, 6, 15, 20, 15, 6, 1};
    float sums[4] = {0};
    UNROLL
    for (int i = 0; i < 49; ++i)
        sums[(i % 7 + 1) % 2 + (i / 7 + 1) % 2 * 2] +=
            bell[i % 7] * bell[i / 7] / 1024 * at(src, i % 7 - 3, i / 7 - 3);
    const bool odd_column = p.x & 1, odd_row = p.y & 1;
    const float red = odd_row ? (odd_column ? sums[3] : sums[2]) : (odd_column ? sums[1] : sums[0]);
    const float blue = odd_row ? (odd_column ? sums[0] : sums[1]) : (odd_column ? sums[2] : sums[3]);
    const float green = odd_row == odd_column ? (sums[1] + sums[2]) / 2 : (sums[0] + sums[3]) / 2;
    const float detail = at(src, 0, 0) - (odd_row == odd_column ? sums[0] : green);
    return narrow((float3)(red + detail, green + detail, blue + detail));
}
