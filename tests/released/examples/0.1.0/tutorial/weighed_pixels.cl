/// Adds up a weight for each sample, which its quarter of the range picks, and finds the brightest sample.
/// @table weights type=int
/// @reduce total by=sum
/// @reduce brightest by=max
OP void weighed_pixels(uchar src, Table weights, int* total, uchar* brightest) {
    *total = at(weights, src / 64);
    *brightest = src;
}
