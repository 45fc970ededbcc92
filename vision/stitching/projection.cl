INLINE float4 colour_of(global const uchar* row, int x) {
    global const uchar* pixel = row + CHANNELS * x;
    return convert_float4((int4)(pixel[0], pixel[CHANNELS / 2], pixel[CHANNELS - 1], 0));
}

// surface.cpp describes the tables. `matrix` takes a ray to a pixel.
KERNEL void project(IN(uchar, picture), int2 picture_size, IN(float2, columns), IN(float2, rows),
                    IN(float, matrix), int2 size, OUT(uchar4, warped)) {
    PLACE(size.x, size.y);
    const float2 level = AT(columns, x, 0) * AT(rows, y, 0).x;
#define SEEN(row)                                                                       \
    (AT(matrix, 3 * row, 0) * level.x + AT(matrix, 3 * row + 1, 0) * AT(rows, y, 0).y + \
     AT(matrix, 3 * row + 2, 0) * level.y)
    const float depth = SEEN(2), u = SEEN(0) / depth, v = SEEN(1) / depth;
    const float far = 0x1p16f;
    if (!(depth > 0 && fabs(u) < far && fabs(v) < far)) {
        AT(warped, x, y) = 0;
        return;
    }
    const int left = (int)u - (u < 0), top = (int)v - (v < 0), first = border_reflect(left, picture_size.x),
              second = border_reflect(left + 1, picture_size.x);
    global const uchar *upper =
                           SPAN(picture, 0, border_reflect(top, picture_size.y), CHANNELS * picture_size.x),
                       *lower = SPAN(picture, 0, border_reflect(top + 1, picture_size.y),
                                     CHANNELS * picture_size.x);
    const float4 a = colour_of(upper, first) +
                     (u - left) * (colour_of(upper, second) - colour_of(upper, first)),
                 b = colour_of(lower, first) +
                     (u - left) * (colour_of(lower, second) - colour_of(lower, first));
    float4 colour = a + (v - top) * (b - a) + 0.5f;
    colour.w = u >= -0.5f && v >= -0.5f && u < picture_size.x - 0.5f && v < picture_size.y - 0.5f ? 255 : 0;
    AT(warped, x, y) = convert_uchar4(convert_int4(colour));
}
