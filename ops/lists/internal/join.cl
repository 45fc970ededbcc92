// Puts the lists of a batch's images after each other, with the image's index as a last column.
#define JOIN(name, Sample, index_of)                                                 \
    KERNEL void name(IN(Sample, own), int columns, int batch, OUT(Sample, all)) {    \
        PLACE(max(COUNT(own), 1), 1);                                                \
        const int image = get_global_id(2);                                          \
        int start = 0;                                                               \
        for (int back = 1; back <= image; ++back) start += EARLIER_COUNT(own, back); \
        if (x == 0 && image == batch - 1) SET_COUNT(all, start + COUNT(own));        \
        if (x >= COUNT(own)) return;                                                 \
        for (int i = 0; i < columns; ++i) AT(all, i, start + x) = AT(own, i, x);     \
        AT(all, columns, start + x) = index_of(image);                               \
    }

// The bits of a small integer as an f64, which the device need not have.
INLINE uint2 f64_bits(int number) {
    const uint bits = as_uint((float)number);
    return number == 0 ? (uint2)0 : (uint2)(bits << 29, (bits >> 3) + (1023u - 127 << 20));
}

INLINE uint2 i64_bits(int number) {
    return (uint2)(number, 0);
}

JOIN(join_u8, uchar, (uchar))
JOIN(join_i32, int, (int))
JOIN(join_f32, float, (float))
JOIN(join_i64, uint2, i64_bits)
JOIN(join_f64, uint2, f64_bits)
