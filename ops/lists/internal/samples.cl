// A list's samples are of the type `Sample`, and `NUMBER` gives one as a float. Those of 64 bits are pairs of
// words, since a device need not have such types.

INLINE float from_f64(uint2 bits) {
    const int exponent = bits.y >> 20 & 0x7ff;
    // The last bit says whether any after it is set, which decides a tie.
    const uint digits = 0x80000000u | bits.y << 11 | bits.x >> 21 | (bits.x << 11 != 0);
    const float size = exponent == 0x7ff && digits != 0x80000000u
                           ? NAN
                           : ldexp(convert_float_rte(digits), clamp(exponent - 1023 - 31, -200, 200));
    return bits.y >> 31 ? -size : size;
}

INLINE float from_i64(uint2 bits) {
    const int2 words = as_int2(bits);
    return words.y == words.x >> 31 ? (float)words.x : words.y * 0x1p32f + bits.x;
}
