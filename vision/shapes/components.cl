// The pixels of a component form a tree. Each holds the index of an earlier one, and the root, which is the
// component's first pixel, holds its own. The background holds -1.
#define RUN 32
#define PARENT(index) AT(parents, index, 0)

KERNEL void link_runs(IN(uchar, src), int2 size, OUT(int, parents)) {
    PLACE((size.x + RUN - 1) / RUN, size.y);
    for (int i = RUN * x, start = -1; i < min(RUN * x + RUN, size.x); ++i) {
        start = AT(src, i, y) == 0 ? -1 : start < 0 ? y * size.x + i : start;
        PARENT(y * size.x + i) = start;
    }
}

// Halves the path on its way. A link only ever moves to an earlier pixel of the same component.
INLINE int root_of(OUT(int, parents), int index) {
    for (int parent; (parent = atomic_or(&PARENT(index), 0)) != index;) {
        const int next = atomic_or(&PARENT(parent), 0);
        if (next != parent) atomic_min(&PARENT(index), next);
        index = next;
    }
    return index;
}

INLINE void join(OUT(int, parents), int a, int b) {
    while (true) {
        a = root_of(PASS(parents), a);
        b = root_of(PASS(parents), b);
        if (a == b) return;
        const int earlier = min(a, b), later = max(a, b);
        // If another work-item got there first, what it linked to must be joined too.
        a = atomic_min(&PARENT(later), earlier);
        if (a == later) return;
        b = earlier;
    }
}

// A link that a neighbour makes already is left out.
KERNEL void link_rows(IN(uchar, src), int2 size, int has_diagonals, OUT(int, parents)) {
    PLACE(size.x, size.y);
    if (AT(src, x, y) == 0) return;
    const int own = y * size.x + x;
    const bool left = x > 0 && AT(src, x - 1, y) != 0;
    if (left && x % RUN == 0) join(PASS(parents), own, own - 1);
    if (y == 0) return;
    const bool up_left = x > 0 && AT(src, x - 1, y - 1) != 0;
    if (AT(src, x, y - 1) != 0) {
        if (!left || !up_left) join(PASS(parents), own, own - size.x);
    } else if (has_diagonals) {
        if (up_left && !left) join(PASS(parents), own, own - size.x - 1);
        if (x + 1 < size.x && AT(src, x + 1, y - 1) != 0 && AT(src, x + 1, y) == 0)
            join(PASS(parents), own, own - size.x + 1);
    }
}

KERNEL void mark_roots(IN(int, parents), int2 size, OUT(uchar, roots)) {
    PLACE(size.x, size.y);
    AT(roots, x, y) = PARENT(y * size.x + x) == y * size.x + x;
}

// A root then holds -1 less its label, as the background does.
KERNEL void number_roots(IN(uint, bits), int2 words, IN(int, ends), int width, OUT(int, parents),
                         OUT(int, last_label)) {
    PLACE(words.x, words.y);
    if (x == 0 && y == 0) AT(last_label, 0, 0) = AT(ends, words.y - 1, 0);
    uint word = AT(bits, x, y);
    if (word == 0) return;
    for (int next = marks_before(PASS(bits), words, PASS(ends), x, y); word != 0; word &= word - 1, ++next)
        PARENT(y * width + column_of_lowest_bit(word, x)) = -2 - next;
}

KERNEL void label(IN(int, parents), int2 size, OUT(int, labels)) {
    PLACE(size.x, size.y);
    int held = PARENT(y * size.x + x);
    while (held >= 0) held = PARENT(held);
    AT(labels, x, y) = -1 - held;
}
