INLINE int corners(Window3 src, int reach) {
    return at(src, -reach, -1).x - at(src, reach, 1).z;
}

/// A window of whole pixels, with a type, a border and a radius for each axis.
/// @window src radius=[ceil(length/2),1] border=replicate type=uchar
/// @param length
OP short slant(Window3 src, int length) {
    return corners(src, (length + 1) / 2);
}
