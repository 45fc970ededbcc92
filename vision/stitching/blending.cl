// Each kernel here writes a layer for pyramids.cl. The picture lies at `corner` in it. Around it, the colours
// are a reflection and the weights 0.

INLINE float4 reflected(IN(uchar4, picture), int2 size, int x, int y) {
    float4 pixel =
        convert_float4(convert_int4(AT(picture, border_reflect(x, size.x), border_reflect(y, size.y))));
    pixel.w = (uint)x < size.x && (uint)y < size.y ? pixel.w * (1.0f / 255) : 0;
    return pixel;
}

// `owners` is a small map of the canvas, and says which picture each place takes. `origin` is the layer's
// corner on the canvas. The others count for very little there, and show only where the map is too coarse.
// With an `index` under 0, there is no map.
KERNEL void lay_picture(IN(uchar4, picture), int2 picture_size, int2 corner, float gain, IN(uchar, owners),
                        int2 map_size, float map_scale, int2 origin, int index, int2 size,
                        OUT(float4, layer)) {
    PLACE(size.x, size.y);
    const bool is_own = index < 0 || AT(owners, min((int)((origin.x + x) * map_scale), map_size.x - 1),
                                        min((int)((origin.y + y) * map_scale), map_size.y - 1)) == index;
    AT(layer, x, y) = reflected(PASS(picture), picture_size, x - corner.x, y - corner.y) *
                      (float4)((float3)gain, is_own ? 1 : 1e-4f);
}

// `distances` are those to the nearest pixel that the picture lacks, and have a rim of one pixel.
KERNEL void lay_feathered(IN(uchar4, picture), IN(float, distances), float sharpness, float gain, int2 size,
                          OUT(float4, layer)) {
    PLACE(size.x, size.y);
    const float weight = AT(distances, x + 1, y + 1) * sharpness;
    AT(layer, x, y) = reflected(PASS(picture), size, x, y) * (float4)((float3)gain, weight < 1 ? weight : 1);
}
