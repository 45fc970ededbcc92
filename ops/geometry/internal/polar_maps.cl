/// The places on rays from a centre: a ray for each row, and a distance for each column.
/// @internal
/// @size [distances, rays]
/// @batch images
/// @table distances type=float
/// @table rays type=Fine  A row for each, with its cosine and its sine.
/// @param centre_x
/// @param centre_y
/// @param images
OP void polar_maps(Table distances, Table rays, Fine centre_x, Fine centre_y, int images, Position p,
                   float* x, float* y) {
    *x = at(distances, p.x) * at(rays, 0, p.y) + centre_x;
    *y = at(distances, p.x) * at(rays, 1, p.y) + centre_y;
}
