// The column and the row of a pixel's index.
INLINE int2 place_of(uint pixel, int width) {
    return pixel == UINT_MAX ? (int2)(-1) : (int2)(pixel % width, pixel / width);
}

KERNEL void find_places(IN(uint, least), IN(uint, greatest), int width, OUT(int2, min_loc),
                        OUT(int2, max_loc)) {
    AT(min_loc, 0, 0) = place_of(AT(least, 0, 0), width);
    AT(max_loc, 0, 0) = place_of(AT(greatest, 0, 0), width);
}
