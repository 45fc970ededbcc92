kernel void mark_maxima(IN(float, measure), int2 size, IN(float, best), float quality, IN(uchar, mask),
                        int is_masked, OUT(uchar, marks)) {
    PLACE(size.x, size.y);
    const float own = AT(measure, x, y);
    bool is_peak = own > *best * quality && own > 0 && x > 0 && y > 0 && x < size.x - 1 && y < size.y - 1 &&
                   (!is_masked || AT(mask, x, y) != 0);
    for (int i = 0; i < 9 && is_peak; ++i) is_peak = own >= AT(measure, x + i % 3 - 1, y + i / 3 - 1);
    AT(marks, x, y) = is_peak;
}

// The bits of a positive float sort as it does.
kernel void key_maxima(IN(int2, places), int count, IN(uint, measure), OUT(uint2, keys)) {
    PLACE(count, 1);
    const int2 place = places[x];
    keys[x] = (uint2)(place.y << 16 | place.x, AT(measure, place.x, place.y));
}
