/// Divides a sum of at most 256 bytes by multiplying, as OpenCV's box filter does.
/// @internal
/// @param bias
/// @param factor  2^23 over the count.
OP uchar mean_of_bytes(ushort src, int bias, int factor) {
#if GAINS_FROM_NARROW_TYPES
    return (uint)(src + bias) * factor >> 23;
#else
    return byte_of(src * (2u * factor) + bias * (2u * factor), 3);
#endif
}
