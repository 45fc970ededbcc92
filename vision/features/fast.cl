// The greatest contrast that nine neighbours in a row on the circle all have, or 0 if it is not over the
// threshold.
KERNEL void rate_corners(IN(uchar, src), int2 size, int threshold, OUT(uchar, contrasts)) {
    PLACE(size.x, size.y);
    AT(contrasts, x, y) = 0;
    if (x < 3 || y < 3 || x >= size.x - 3 || y >= size.y - 3) return;
    const int centre = AT(src, x, y);
    // Any such arc holds one end of each diameter.
    if (max(abs(AT(src, x, y - 3) - centre), abs(AT(src, x, y + 3) - centre)) <= threshold ||
        max(abs(AT(src, x - 3, y) - centre), abs(AT(src, x + 3, y) - centre)) <= threshold)
        return;
    const int sines[16] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
    int ring[16], low[16], high[16], brightest = centre, darkest = centre;
    UNROLL
    for (int i = 0; i < 16; ++i) ring[i] = AT(src, x + sines[i], y + sines[(i + 4) % 16]);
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
    // Nothing is negated above, since NVIDIA's compiler can lose a minus sign in a chain of integer `max`.
    const int best = brightest + darkest > 2 * centre ? brightest - centre : centre - darkest;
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

KERNEL void list_corners(IN(int2, places), IN(uchar, contrasts), OUT(float4, corners)) {
    PLACE(COUNT(places), 1);
    if (x == 0) SET_COUNT(corners, COUNT(places));
    const int2 place = AT(places, 0, x);
    AT(corners, 0, x) = (float4)(place.x, place.y, AT(contrasts, place.x, place.y) - 1, 0);
}
