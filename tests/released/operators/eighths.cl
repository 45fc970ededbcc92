/// Counts in the usual type.
/// @reduce return by=count bins=8
OP int eighths(uchar v) {
    return v / 32;
}
