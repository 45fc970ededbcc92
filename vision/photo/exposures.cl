KERNEL void add_merit(IN(float, merit), int2 size, OUT(float, total)) {
    PLACE(size.x, size.y);
    AT(total, x, y) += AT(merit, x, y);
}

KERNEL void lay_exposure(IN(uchar, picture), int channels, IN(float, merit), IN(float, total), int2 size,
                         OUT(float4, layer)) {
    PLACE(size.x, size.y);
    global const uchar* pixel = SPAN(picture, channels * x, y, channels);
    AT(layer, x, y) = (float4)((float3)(pixel[0], pixel[channels / 2], pixel[channels - 1]) * (1.0f / 255),
                               AT(merit, x, y) / AT(total, x, y));
}
