/// The spatial moments, in OpenCV's order, from those of `column_moments`.
/// @internal
/// @param rows fixed=yes
/// @reduce first by=sum
/// @reduce second by=sum
/// @reduce third by=sum
OP void raw_moments(double4 column, int rows, Position p, double3* first, double3* second, double4* third) {
    const double x = p.x, top = p.y * rows, mass = column.s0;
    const double by_y = top * mass + column.s1, by_y2 = top * (by_y + column.s1) + column.s2;
    const double by_y3 = top * (by_y2 + top * column.s1 + 2 * column.s2) + column.s3;
    *first = (double3)(mass, x * mass, by_y);
    *second = (double3)(x * x * mass, x * by_y, by_y2);
    *third = (double4)(x * x * x * mass, x * x * by_y, x * by_y2, by_y3);
}
