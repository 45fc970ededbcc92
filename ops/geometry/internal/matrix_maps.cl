// `steps` to a pixel; 0 leaves the coordinate as it is. Where OpenCV rounds an affine coordinate, it first
// rounds the share of the column and of the row to 1024ths.
INLINE float coordinate(Table m, int row, Position p, bool projects, int steps) {
    const R by_column = at(m, 3 * row) * p.x, by_row = at(m, 3 * row + 1) * p.y + at(m, 3 * row + 2);
    if (!projects && steps == 0) return fma(at(m, 3 * row), (R)p.x, by_row);
    if (!projects) return floor((rint(by_column * 1024) + rint(by_row * 1024)) * steps / 1024 + 0.5f) / steps;
    const R depth = at(m, 6) * p.x + (at(m, 7) * p.y + at(m, 8));
    if (steps == 0) return (by_column + by_row) / depth;
    return depth == 0 ? 0 : rint((by_column + by_row) * (steps / depth)) / steps;
}

/// Where a matrix takes each pixel's place.
/// @internal
/// @types R = f32 f64
/// @size size
/// @batch images
/// @table m type=R inside=yes
/// @param projects fixed=yes
/// @param steps fixed=yes
/// @param size
/// @param images
OP void matrix_maps(Table m, bool projects, int steps, Size size, int images, Position p, float* x,
                    float* y) {
    *x = coordinate(m, 0, p, projects, steps);
    *y = coordinate(m, 1, p, projects, steps);
}
