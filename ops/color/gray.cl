/// Converts RGB or RGBA to gray, with the weights of BT.601. Gray stays as it is.
/// @opencv cvtColor
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @channels 1 3 4
OP T gray(T3 src) {
#if T_IS_FLOAT
    return src.x * 0.299f + src.y * 0.587f + src.z * 0.114f;
#elif T_BITS == 8 && !GAINS_FROM_NARROW_TYPES
    // With twice the weights, the result is a whole byte of the sum.
    return byte_of(src.x * 19596 + src.y * 38470 + src.z * 7470 + 32768, 2);
#else
    return ((Wide)src.x * 9798 + (Wide)src.y * 19235 + (Wide)src.z * 3735 + 16384) >> 15;
#endif
}

OP T gray(T4 src) {
    return gray(src.xyz);
}

OP T gray(T src) {
    return src;
}
