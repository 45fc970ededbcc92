/// The bits that are set in each byte.
/// @internal
OP uchar count_bits(uchar src) {
    return popcount(src);
}
