// A CPU's work-item takes a row in a loop with no branch, whose bytes the compiler puts into vectors.
#if BY_ROWS
typedef uchar Level;
#else
typedef int Level;
#endif

// The greatest contrast that nine neighbours in a row on the circle all have.
INLINE Level arc_contrast(global const uchar* pixel, int pitch) {
    const int sines[16] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
    const Level centre = *pixel;
    Level ring[16], low[16], high[16], brightest = centre, darkest = centre;
    UNROLL
    for (int i = 0; i < 16; ++i) ring[i] = pixel[sines[i] + sines[(i + 4) % 16] * pitch];
    UNROLL
    for (int i = 0; i < 16; ++i) {
        low[i] = min(min(ring[i], ring[(i + 1) % 16]), ring[(i + 2) % 16]);
        high[i] = max(max(ring[i], ring[(i + 1) % 16]), ring[(i + 2) % 16]);
    }
    UNROLL
    for (int i = 0; i < 16; ++i) {
        brightest = max(brightest, min(min(low[i], low[(i + 3) % 16]), low[(i + 6) % 16]));
        darkest = min(darkest, max(max(high[i], high[(i + 3) % 16]), high[(i + 6) % 16]));
    }
    if (BY_ROWS) return max((Level)(brightest - centre), (Level)(centre - darkest));
    // Nothing is negated in a `max` here, since NVIDIA's compiler can lose a minus sign in a chain of those.
    return brightest + darkest > 2 * centre ? brightest - centre : centre - darkest;
}

#if BY_ROWS
KERNEL void rate_corners(IN(uchar, src), int2 size, int threshold, OUT(uchar, contrasts)) {
    PLACE(1, size.y);
    global const uchar* restrict row = SPAN(src, 0, y, size.x);
    global uchar* restrict rated = SPAN(contrasts, 0, y, size.x);
    for (int i = 0; i < size.x; ++i) rated[i] = 0;
    for (int i = 3; y >= 3 && y < size.y - 3 && i < size.x - 3; ++i) {
        const Level best = arc_contrast(row + i, src_extent.pitch);
        rated[i] = best > (Level)threshold ? best : 0;
    }
}

KERNEL void keep_peaks(IN(uchar, contrasts), int2 size, OUT(uchar, peaks)) {
    PLACE(1, size.y);
    global const uchar* restrict row = SPAN(contrasts, 0, y, size.x);
    global uchar* restrict kept = SPAN(peaks, 0, y, size.x);
    for (int i = 0; i < size.x; ++i) kept[i] = row[i] > 1 ? row[i] : 0;
    // Each neighbour has its own loop. LLVM makes no vectors of one that reads three pixels side by side.
    for (int k = 0; k < 9 && y >= 3 && y < size.y - 3; ++k) {
        global const uchar* restrict rivals = row + k % 3 - 1 + (k / 3 - 1) * contrasts_extent.pitch;
        for (int i = 3; k != 4 && i < size.x - 3; ++i) kept[i] = kept[i] > rivals[i] ? kept[i] : 0;
    }
}
#else
// That contrast, or 0 if it is not over the threshold.
KERNEL void rate_corners(IN(uchar, src), int2 size, int threshold, OUT(uchar, contrasts)) {
    PLACE(size.x, size.y);
    AT(contrasts, x, y) = 0;
    if (x < 3 || y < 3 || x >= size.x - 3 || y >= size.y - 3) return;
    const int centre = AT(src, x, y);
    // Any such arc holds one end of each diameter.
    if (max(abs(AT(src, x, y - 3) - centre), abs(AT(src, x, y + 3) - centre)) <= threshold ||
        max(abs(AT(src, x - 3, y) - centre), abs(AT(src, x + 3, y) - centre)) <= threshold)
        return;
    const int best = arc_contrast(&AT(src, x, y), src_extent.pitch);
    if (best > threshold) AT(contrasts, x, y) = best;
}

KERNEL void keep_peaks(IN(uchar, contrasts), int2 size, OUT(uchar, peaks)) {
    PLACE(size.x, size.y);
    const int own = AT(contrasts, x, y);
    int rival = 1;
    for (int i = 0; i < 9 && own != 0; ++i) {
        if (i != 4) rival = max(rival, (int)AT(contrasts, x + i % 3 - 1, y + i / 3 - 1));
    }
    AT(peaks, x, y) = own > rival ? own : 0;
}
#endif

KERNEL void list_corners(IN(int2, places), IN(uchar, contrasts), OUT(float4, corners)) {
    PLACE(COUNT(places), 1);
    if (x == 0) SET_COUNT(corners, COUNT(places));
    const int2 place = AT(places, 0, x);
    AT(corners, 0, x) = (float4)(place.x, place.y, AT(contrasts, place.x, place.y) - 1, 0);
}
