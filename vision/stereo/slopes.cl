// Both pictures are compared by their clipped slope along x, which a change of brightness leaves alone.
#define CAP 31

// As in OpenCV, the last of an odd number of rows has no slope.
KERNEL void slopes(IN(uchar, src), int2 size, OUT(uchar, clipped)) {
    PLACE(size.x, size.y);
    int slope = 0;
    if (x > 0 && x < size.x - 1 && y < (size.y & ~1)) {
        UNROLL
        for (int i = -1; i <= 1; ++i) {
            const int row = y + i < size.y ? abs(y + i) : y - 1;
            slope += (2 - i * i) * (AT(src, x + 1, row) - AT(src, x - 1, row));
        }
    }
    AT(clipped, x, y) = clamp(slope, -CAP, CAP) + CAP;
}
