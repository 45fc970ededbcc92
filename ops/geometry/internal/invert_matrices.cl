INLINE Fine entry(Table m, int first, int rows, int row, int column) {
    return row % 3 < rows ? at(m, first + row % 3 * 3 + column % 3) : column % 3 == 2;
}

INLINE Fine cofactor(Table m, int first, int rows, int row, int column) {
    return entry(m, first, rows, row + 1, column + 1) * entry(m, first, rows, row + 2, column + 2) -
           entry(m, first, rows, row + 1, column + 2) * entry(m, first, rows, row + 2, column + 1);
}

/// The nine numbers of each image's matrix, or of its inverse. An image's matrix starts `stride` numbers
/// after that of the one before. In place of an inverse that does not exist, it gives a map to a place far
/// outside.
/// @internal
/// @types R = f32 f64
/// @size [9, 1]
/// @batch images
/// @table m type=Fine converts=yes
/// @param rows
/// @param stride
/// @param inverts
/// @param images
/// @param type binds=R
OP R invert_matrices(Table m, int rows, int stride, bool inverts, int images, Position p) {
    const int first = p.image * stride;
    if (!inverts) return entry(m, first, rows, p.x / 3, p.x);
    Fine determinant = 0;
    for (int i = 0; i < 3; ++i) determinant += entry(m, first, rows, 0, i) * cofactor(m, first, rows, 0, i);
    if (!isnormal(determinant)) return p.x == 8 ? 1 : p.x % 3 == 2 ? -0x1p20f : 0;
    return cofactor(m, first, rows, p.x % 3, p.x / 3) * (1 / determinant);
}
