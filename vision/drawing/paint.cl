// A CPU runs this in vectors.
INLINE void paint_opaque(global uchar* pixels, int count, uint colour) {
    for (int x = 0; x < count; ++x) {
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) pixels[x * CHANNELS + c] = c < 3 ? colour >> 8 * c : 255;
    }
}

// A work-group paints the spans of one row in their order. Each column always falls to the same work-item.
KERNEL void paint_spans(IN(int4, spans), IN(int, starts), OUT(uchar, canvas)) {
    const int y = get_global_id(1), lanes = LANES == 1 ? 1 : get_local_size(0), lane = get_local_id(0);
    for (int i = AT(starts, y, 0); i < AT(starts, y + 1, 0); ++i) {
        const int4 span = AT(spans, 0, i);
        if (LANES == 1 && span.w == 255) {
            paint_opaque(SPAN(canvas, span.x * CHANNELS, y, (span.y - span.x + 1) * CHANNELS),
                         span.y - span.x + 1, span.z);
            continue;
        }
        for (int x = span.x + (lane + lanes - span.x % lanes) % lanes; x <= span.y; x += lanes) {
            global uchar* pixel = SPAN(canvas, x * CHANNELS, y, CHANNELS);
            // The paint lies over the picture, and alpha is straight.
            const int above = 255 * span.w, below = (255 - span.w) * (CHANNELS == 4 ? pixel[3] : 255);
            UNROLL
            for (int c = 0; c < min(CHANNELS, 3); ++c) {
                const int level = span.z >> 8 * c & 255;
                pixel[c] = below == 0
                               ? level
                               : (level * above + pixel[c] * below + (above + below) / 2) / (above + below);
            }
            if (CHANNELS == 4) pixel[3] = (above + below + 127) / 255;
        }
    }
}
