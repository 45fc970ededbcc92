/// As bin_of, for bins of 2^shift integers each.
/// @internal
/// @types T = u8 i8 u16 i16
/// @param start  The first sample of the first bin.
/// @param end  The first sample past the last bin.
/// @param shift
OP int bin_by_shift(T src, int start, int end, int shift) {
    return (src >= start) & (src < end) ? (src - start) >> shift : -1;
}
