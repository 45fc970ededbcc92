// The pixels of a component form a tree. Each holds the index of an earlier one, and the root, which is the
// component's first pixel, holds its own. The background holds -1.
#define RUN 32

kernel void link_runs(IN(uchar, src), int2 size, OUT(int, parents)) {
    PLACE((size.x + RUN - 1) / RUN, size.y);
    for (int i = RUN * x, start = -1; i < min(RUN * x + RUN, size.x); ++i) {
        start = AT(src, i, y) == 0 ? -1 : start < 0 ? y * size.x + i : start;
        parents[y * size.x + i] = start;
    }
}

// Halves the path on its way. A link only ever moves to an earlier pixel of the same component.
INLINE int root_of(global int* parents, int index) {
    for (int parent; (parent = atomic_or(parents + index, 0)) != index;) {
        const int next = atomic_or(parents + parent, 0);
        if (next != parent) atomic_min(parents + index, next);
        index = next;
    }
    return index;
}

INLINE void join(global int* parents, int a, int b) {
    while (true) {
        a = root_of(parents, a);
        b = root_of(parents, b);
        if (a == b) return;
        const int earlier = min(a, b), later = max(a, b);
        // If another work-item got there first, what it linked to must be joined too.
        a = atomic_min(parents + later, earlier);
        if (a == later) return;
        b = earlier;
    }
}

// A link that a neighbour makes already is left out.
kernel void link_rows(IN(uchar, src), int2 size, int has_diagonals, OUT(int, parents)) {
    PLACE(size.x, size.y);
    if (AT(src, x, y) == 0) return;
    const int own = y * size.x + x;
    const bool left = x > 0 && AT(src, x - 1, y) != 0;
    if (left && x % RUN == 0) join(parents, own, own - 1);
    if (y == 0) return;
    const bool up_left = x > 0 && AT(src, x - 1, y - 1) != 0;
    if (AT(src, x, y - 1) != 0) {
        if (!left || !up_left) join(parents, own, own - size.x);
    } else if (has_diagonals) {
        if (up_left && !left) join(parents, own, own - size.x - 1);
        if (x + 1 < size.x && AT(src, x + 1, y - 1) != 0 && AT(src, x + 1, y) == 0)
            join(parents, own, own - size.x + 1);
    }
}

kernel void mark_roots(IN(int, parents), int2 size, OUT(uchar, roots)) {
    PLACE(size.x, size.y);
    AT(roots, x, y) = parents[y * size.x + x] == y * size.x + x;
}

// A root then holds -1 less its label, as the background does.
kernel void number_roots(IN(int2, roots), int count, int2 size, OUT(int, parents)) {
    PLACE(count, 1);
    parents[roots[x].y * size.x + roots[x].x] = -2 - x;
}

kernel void label(IN(int, parents), int2 size, OUT(int, labels)) {
    PLACE(size.x, size.y);
    int held = parents[y * size.x + x];
    while (held >= 0) held = parents[held];
    AT(labels, x, y) = -1 - held;
}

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

kernel void measure(IN(int, labels), int2 size, int stretch, OUT(uint, sums)) {
    PLACE((size.x + stretch - 1) / stretch, size.y);
    const Tally none = {0};
    Tally background = none, component = none;
    int current = 0;
    for (int i = x * stretch; i < min(x * stretch + stretch, size.x); ++i) {
        const int own = AT(labels, i, y);
        if (own != 0 && own != current) {
            hand_in(sums + 9 * current, component, y);
            component = none;
            current = own;
        }
        if (own == 0)
            count_in(&background, i);
        else
            count_in(&component, i);
    }
    hand_in(sums + 9 * current, component, y);
    hand_in(sums, background, y);
}
