typedef struct {
    uint area, x_sum, first, last;
} Tally;

INLINE void count_in(Tally* tally, int x) {
    if (tally->area++ == 0) tally->first = x;
    tally->last = x;
    tally->x_sum += x;
}

INLINE void add_wide(global uint* words, uint more) {
    if (atomic_add(words, more) > ~more) atomic_inc(words + 1);
}

// A label's nine words start as zeros, so the least x and y are kept with their bits turned over.
INLINE void hand_in(global uint* words, Tally tally, uint y) {
    if (tally.area == 0) return;
    atomic_max(words, ~tally.first);
    atomic_max(words + 1, ~y);
    atomic_max(words + 2, tally.last);
    atomic_max(words + 3, y);
    atomic_add(words + 4, tally.area);
    add_wide(words + 5, tally.x_sum);
    add_wide(words + 7, tally.area * y);
}

KERNEL void measure(IN(int, labels), int2 size, int stretch, IN(int, last_label), OUT(uint, sums)) {
    PLACE((size.x + stretch - 1) / stretch, size.y);
    if (x == 0 && y == 0) SET_COUNT(sums, AT(last_label, 0, 0) + 1);
    if (AT(last_label, 0, 0) >= ROOM(sums)) return;
    const Tally none = {0};
    Tally background = none, component = none;
    int current = 0;
    for (int i = x * stretch; i < min(x * stretch + stretch, size.x); ++i) {
        const int own = AT(labels, i, y);
        if (own != 0 && own != current) {
            hand_in(SPAN(sums, 0, current, 9), component, y);
            component = none;
            current = own;
        }
        if (own == 0)
            count_in(&background, i);
        else
            count_in(&component, i);
    }
    hand_in(SPAN(sums, 0, current, 9), component, y);
    hand_in(SPAN(sums, 0, 0, 9), background, y);
}
