// Strokes that cross write the same colour, so their order does not matter.
INLINE void dab(OUT(uchar, canvas), int2 size, int channels, int colour, float2 place) {
    const int2 pixel = convert_int2_sat_rte(place);
    if ((uint)pixel.x >= size.x || (uint)pixel.y >= size.y) return;
    for (int c = 0; c < channels; ++c)
        AT(canvas, pixel.x * channels + c, pixel.y) = c == 3 ? 255 : colour >> 8 * c;
}

// 32 work-items share a stroke. This one is a circle around the first two numbers of a row, unless one of
// them is not finite.
KERNEL void draw_circles(IN(float, centres), int radius, int2 size, int channels, int colour,
                         OUT(uchar, canvas)) {
    PLACE(32, COUNT(centres));
    const float2 centre = (float2)(AT(centres, 0, y), AT(centres, 1, y));
    if (!isfinite(centre.x) || !isfinite(centre.y)) return;
    const int steps = max(8 * radius, 1);
    for (int i = x; i <= steps; i += 32) {
        const float part = (float)i / steps;
        dab(PASS(canvas), size, channels, colour,
            rint(centre) + radius * (float2)(cospi(2 * part), sinpi(2 * part)));
    }
}

KERNEL void draw_segments(IN(float4, segments), int2 size, int channels, int colour, OUT(uchar, canvas)) {
    PLACE(32, COUNT(segments));
    const float4 ends = AT(segments, 0, y);
    const float2 span = ends.zw - ends.xy;
    const int steps = max(convert_int(ceil(fmax(fabs(span.x), fabs(span.y)))), 1);
    for (int i = x; i <= steps; i += 32)
        dab(PASS(canvas), size, channels, colour, ends.xy + span * ((float)i / steps));
}
