/// The first three channels, a byte each.
/// @internal
OP uint colour_word(uchar src) {
    return src;
}

OP uint colour_word(uchar3 src) {
    return src.x | src.y << 8 | src.z << 16;
}

OP uint colour_word(uchar4 src) {
    return src.x | src.y << 8 | src.z << 16;
}
