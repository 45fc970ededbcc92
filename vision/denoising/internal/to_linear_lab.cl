INLINE int root_of(Table roots, T4 src, int red, int green, int blue) {
    return at(roots, (8 * (red * src.x + green * src.y + blue * src.z) + 2048) >> 12);
}

/// Lab of colours that are taken as linear, in OpenCV's fixed point. `roots` has Lab's curve in 2,040 steps,
/// times 2^15.
/// @internal
/// @types T = u8
/// @input src channels=any
/// @table roots type=int
OP T3 to_linear_lab(T4 src, Table roots) {
    const int x = root_of(roots, src, 1777, 1541, 778), y = root_of(roots, src, 871, 2929, 296),
              z = root_of(roots, src, 73, 448, 3575);
    return narrow(
        ((int3)(296 * y - 1336934, 500 * (x - y) + (128 << 15), 200 * (y - z) + (128 << 15)) + (1 << 14)) >>
        15);
}
