/// The weighted sum of a column of 16.16 numbers, with weights that add up to 2^16, rounded half up. It works
/// on the two halves apart, which saves 64-bit integers.
/// @internal
/// @window src radius=[0, ksize/2] type=uint
/// @table weights type=uint
/// @param ksize
OP ushort weigh_halves(Window src, Table weights, int ksize) {
    uint high = 0, low = 0;
    UNROLL
    for (int y = 0; y < ksize; ++y) {
        const uint sample = at(src, 0, y - ksize / 2);
        high += at(weights, y) * (sample >> 16);
        low += at(weights, y) * (sample & 0xffff);
    }
    return (high + (low >> 16) + 0x8000) >> 16;
}
