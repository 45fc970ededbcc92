// Strokes that cross write the same colour, so their order does not matter.
INLINE void dab(OUT(uchar, canvas), int2 size, int channels, int colour, float2 place) {
    const int2 pixel = convert_int2_sat_rte(place);
    if ((uint)pixel.x >= size.x || (uint)pixel.y >= size.y) return;
    for (int c = 0; c < channels; ++c)
        AT(canvas, pixel.x * channels + c, pixel.y) = c == 3 ? 255 : colour >> 8 * c;
}

// 32 work-items share a stroke: a segment between two points or, with a radius, a circle around the first.
kernel void draw(IN(float4, strokes), int count, int radius, int2 size, int channels, int colour,
                 OUT(uchar, canvas)) {
    PLACE(32, count);
    const float4 stroke = AT(strokes, 0, y);
    const float2 span = stroke.zw - stroke.xy;
    const int steps = radius > 0 ? 8 * radius : max(convert_int(ceil(fmax(fabs(span.x), fabs(span.y)))), 1);
    for (int i = x; i <= steps; i += 32) {
        const float part = (float)i / steps;
        dab(PASS(canvas), size, channels, colour,
            radius > 0 ? rint(stroke.xy) + radius * (float2)(cospi(2 * part), sinpi(2 * part))
                       : stroke.xy + span * part);
    }
}
