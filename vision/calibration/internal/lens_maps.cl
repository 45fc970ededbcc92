INLINE float row_times(Table lens, int first, float x, float y) {
    return at(lens, first) * x + (at(lens, first + 1) * y + at(lens, first + 2));
}

/// Where a lens shows what an ideal camera has at each pixel. The table has a matrix from pixels to rays, one
/// from the sensor to pixels, and then OpenCV's coefficients. A lens that `is_plain` needs no division.
/// @internal
/// @size size
/// @batch images
/// @table lens type=float inside=yes
/// @param is_plain fixed=yes
/// @param size
/// @param images
OP void lens_maps(Table lens, bool is_plain, Size size, int images, Position p, float* column, float* row) {
    const float near = is_plain ? 1 : 1 / row_times(lens, 6, p.x, p.y);
    const float x = row_times(lens, 0, p.x, p.y) * near, y = row_times(lens, 3, p.x, p.y) * near;
    const float r2 = x * x + y * y, p1 = at(lens, 20), p2 = at(lens, 21);
    float radial = 1 + r2 * (at(lens, 18) + r2 * (at(lens, 19) + r2 * at(lens, 22)));
    if (!is_plain) radial /= 1 + r2 * (at(lens, 23) + r2 * (at(lens, 24) + r2 * at(lens, 25)));
    float u = x * radial + p1 * (2 * x * y) + p2 * (r2 + 2 * x * x);
    float v = y * radial + p1 * (r2 + 2 * y * y) + p2 * (2 * x * y);
    if (!is_plain) {
        u += r2 * (at(lens, 26) + r2 * at(lens, 27));
        v += r2 * (at(lens, 28) + r2 * at(lens, 29));
    }
    const float scale = is_plain ? 1 : 1 / row_times(lens, 15, u, v);
    *column = row_times(lens, 9, u, v) * scale;
    *row = row_times(lens, 12, u, v) * scale;
}
