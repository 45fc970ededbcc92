/// Divides a sum of at most 256 bytes by multiplying, as OpenCV's box filter does.
/// @internal
/// @param bias
/// @param factor  2^23 over the count.
OP uchar mean_of_bytes(ushort src, int bias, int factor) {
    return (uint)(src + bias) * factor >> 23;
}
