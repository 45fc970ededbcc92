// The bits of a positive float sort as it does, and no other measure makes a corner.
KERNEL void find_best(IN(float, measure), int2 size, IN(uchar, mask), int is_masked, OUT(int, best)) {
    PLACE((size.x + COLUMNS - 1) / COLUMNS, (size.y + ROWS - 1) / ROWS);
    int most = 0;
    for (int row = ROWS * y; row < min(ROWS * y + ROWS, size.y); ++row) {
        for (int column = COLUMNS * x; column < min(COLUMNS * x + COLUMNS, size.x); ++column) {
            const float own = AT(measure, column, row);
            const bool counts = !is_masked || AT(mask, column, row) != 0;
            most = max(most, own > 0 && counts ? as_int(own) : 0);
        }
    }
    if (most > 0) atomic_max(&AT(best, x % BESTS, 0), most);
}

KERNEL void join_best(OUT(int, best)) {
    for (int i = 1; i < BESTS; ++i) AT(best, 0, 0) = max(AT(best, 0, 0), AT(best, i, 0));
}

KERNEL void mark_maxima(IN(float, measure), int2 size, IN(float, best), float quality, IN(uchar, mask),
                        int is_masked, OUT(uchar, marks)) {
    PLACE(size.x, size.y);
    const float own = AT(measure, x, y);
    bool is_peak = own > AT(best, 0, 0) * quality && own > 0 && x > 0 && y > 0 && x < size.x - 1 &&
                   y < size.y - 1 && (!is_masked || AT(mask, x, y) != 0);
    for (int i = 0; i < 9 && is_peak; ++i) is_peak = own >= AT(measure, x + i % 3 - 1, y + i / 3 - 1);
    AT(marks, x, y) = is_peak;
}

KERNEL void key_maxima(IN(int2, places), IN(uint, measure), OUT(uint2, keys)) {
    PLACE(COUNT(places), 1);
    if (x == 0) SET_COUNT(keys, COUNT(places));
    const int2 place = AT(places, 0, x);
    AT(keys, 0, x) = (uint2)(place.y << 16 | place.x, AT(measure, place.x, place.y));
}
