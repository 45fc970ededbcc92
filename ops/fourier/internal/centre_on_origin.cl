/// A kernel in a larger image that repeats, with its centre at (0, 0) and its sum scaled to 1.
/// @internal
/// @types T = f32 f64
/// @size size
/// @batch images
/// @table total type=Real converts=yes
/// @param size
/// @param images
OP T centre_on_origin(Table kernel_rows, Table total, Size size, int images, Position p) {
    int x = p.x + kernel_rows.width / 2, y = p.y + kernel_rows.height / 2;
    x -= x >= p.width ? p.width : 0;
    y -= y >= p.height ? p.height : 0;
    return x < kernel_rows.width && y < kernel_rows.height ? at(kernel_rows, x, y) / at(total, 0) : 0;
}
