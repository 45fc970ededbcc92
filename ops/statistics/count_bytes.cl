/// How often each byte occurs.
/// @internal
/// @reduce return by=count bins=256 type=int
OP int count_bytes(uchar src) {
    return src;
}
