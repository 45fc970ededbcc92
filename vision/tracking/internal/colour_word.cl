/// The first three channels, a byte each.
/// @internal
OP uint colour_word(uchar src) {
    return src;
}

// The sum is exact in floats. Shifts would crash the compiler of Intel's runtime for CPUs with AVX-512.
OP uint colour_word(uchar3 src) {
    return (uint)(src.x + 256.0f * src.y + 65536.0f * src.z);
}

OP uint colour_word(uchar4 src) {
    return src.x | src.y << 8 | src.z << 16;
}
