// Statistics have 64 bits on every device. These read them on one that has no such numbers.
#ifndef READS_WORDS
#define READS_WORDS

INLINE float f64_value(uint2 bits) {
    const int exponent = bits.y >> 20 & 0x7ff;
    const uint fraction = bits.y << 11 | bits.x >> 21;
    const float size = exponent == 0       ? 0.0f
                       : exponent == 0x7ff ? (fraction << 1 ? NAN : INFINITY)
                                           : ldexp((float)(fraction | 0x80000000u), exponent - 1023 - 31);
    return bits.y >> 31 ? -size : size;
}

INLINE float i64_value(uint2 bits) {
    return (float)(as_int(bits.y) + (int)(bits.x >> 31)) * 0x1p32f + (float)as_int(bits.x);
}

#endif
