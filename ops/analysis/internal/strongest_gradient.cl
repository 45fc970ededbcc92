#define STRENGTH(x, y) (squared ? x * x + y * y : (int)(abs(x) + abs(y)))
#define CONSIDER(c, index) \
    if (index < channels && STRENGTH(dx.c, dy.c) > STRENGTH(x, y)) x = dx.c, y = dy.c

/// The strength of the strongest channel's gradient, and the nearest direction: 0 along a row, 1 down a
/// column, 2 down and right, or 3 down and left.
/// @internal
/// @input dx channels=any
/// @param squared fixed=yes
/// @param channels fixed=yes
OP void strongest_gradient(short4 dx, short4 dy, bool squared, int channels, int* strength,
                           uchar* direction) {
    int x = dx.x, y = dy.x;
    CONSIDER(y, 1);
    CONSIDER(z, 2);
    CONSIDER(w, 3);
    *strength = STRENGTH(x, y);
    // The tangents of 22.5 and 67.5 degrees, with 15 bits after the point.
    const uint rise = abs(y) << 15, shallow = abs(x) * 13573, steep = shallow + (abs(x) << 16);
    const int slanted = 2 + ((uint)(x ^ y) >> 31), upright = rise > steep ? 1 : slanted;
    *direction = rise < shallow ? 0 : upright;
}
