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

// A work-item that is alone with its trees needs no atomic operations, which are slow on a CPU.
INLINE int parent_of(OUT(int, parents), int index, bool is_alone) {
    return is_alone ? PARENT(index) : atomic_or(&PARENT(index), 0);
}

// A link only ever moves to an earlier pixel of the same component. This gives the old one.
INLINE int move_link(OUT(int, parents), int index, int earlier, bool is_alone) {
    if (!is_alone) return atomic_min(&PARENT(index), earlier);
    const int old = PARENT(index);
    PARENT(index) = earlier;
    return old;
}

// Halves the path on its way.
INLINE int root_of(OUT(int, parents), int index, bool is_alone) {
    for (int parent; (parent = parent_of(PASS(parents), index, is_alone)) != index;) {
        const int next = parent_of(PASS(parents), parent, is_alone);
        if (next != parent) move_link(PASS(parents), index, next, is_alone);
        index = next;
    }
    return index;
}

INLINE void join(OUT(int, parents), int a, int b, bool is_alone) {
    while (true) {
        a = root_of(PASS(parents), a, is_alone);
        b = root_of(PASS(parents), b, is_alone);
        if (a == b) return;
        const int earlier = min(a, b), later = max(a, b);
        // If another work-item got there first, what it linked to must be joined too.
        a = move_link(PASS(parents), later, earlier, is_alone);
        if (a == later) return;
        b = earlier;
    }
}

// Links a pixel to its neighbours from the row `top` on. A link that a neighbour makes already is left out.
INLINE void link_pixel(IN(uchar, src), int2 size, int x, int y, int top, int has_diagonals, OUT(int, parents),
                       bool is_alone) {
    if (AT(src, x, y) == 0) return;
    const int own = y * size.x + x;
    const bool left = x > 0 && AT(src, x - 1, y) != 0;
    if (left && x % RUN == 0) join(PASS(parents), own, own - 1, is_alone);
    if (y == top) return;
    const bool up_left = x > 0 && AT(src, x - 1, y - 1) != 0;
    if (AT(src, x, y - 1) != 0) {
        if (!left || !up_left) join(PASS(parents), own, own - size.x, is_alone);
    } else if (has_diagonals) {
        if (up_left && !left) join(PASS(parents), own, own - size.x - 1, is_alone);
        if (x + 1 < size.x && AT(src, x + 1, y - 1) != 0 && AT(src, x + 1, y) == 0)
            join(PASS(parents), own, own - size.x + 1, is_alone);
    }
}

// A CPU's work-item links all within a band of rows.
KERNEL void link_bands(IN(uchar, src), int2 size, int band, int has_diagonals, OUT(int, parents)) {
    PLACE(1, (size.y + band - 1) / band);
    for (int row = band * y; row < min(band * y + band, size.y); ++row) {
        for (int column = 0; column < size.x; ++column)
            link_pixel(PASS(src), size, column, row, band * y, has_diagonals, PASS(parents), true);
    }
}

// Links the first row of each band. On a GPU, each row is a band.
KERNEL void link_rows(IN(uchar, src), int2 size, int band, int has_diagonals, OUT(int, parents)) {
    PLACE(size.x, (size.y + band - 1) / band);
    link_pixel(PASS(src), size, x, band * y, 0, has_diagonals, PASS(parents), false);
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
