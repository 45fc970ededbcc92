/// The column and the row of a pixel's index.
/// @internal
/// @size 1
/// @table index type=uint
/// @param width
/// @reduce place by=writes bins=2
OP void place_of(Table index, int width, int* place) {
    const uint pixel = at(index, 0);
    place[0] = pixel == UINT_MAX ? -1 : (int)(pixel % width);
    place[1] = pixel == UINT_MAX ? -1 : (int)(pixel / width);
}
