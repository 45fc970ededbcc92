// Viola and Jones's cascade, on the integrals of an atlas that holds each size of the picture. They wrap
// around, which leaves the sum of a rectangle right. Votes are whole numbers, so their order does not matter.

// As detect_cascade.cpp writes it.
typedef struct {
    // For a Haar feature, the four corners of each rectangle, as x and y in turn. For a pattern, its first
    // cell's x, y, width and height, and from the ninth on its 256 bits.
    short places[24];
    float weights[3], threshold;
    int votes[2];
    short next[2];
    int is_tilted;
} Node;

typedef struct {
    global const int *sums, *tilted;
    int pitch;
    // What makes a Haar feature independent of the window's contrast.
    Lanes gain;
} Windows;

// The lanes take windows that lie `step` apart.
INLINE Ints ints_at(global const int* place, int step) {
    const Ints first = AS_INTS(*(global const LooseLanes*)place);
#if LANES > 1
    if (step == 2) return (Ints)(first.even, AS_INTS(*(global const LooseLanes*)(place + LANES)).even);
#endif
    return first;
}

#if LANES == 1
#define WRAPPING(ints) as_uint(ints)
#else
#define WRAPPING(ints) VECTOR_OF(as_uint, LANES)(ints)
#endif
#define SUM_WITHIN(a, b, c, d) AS_INTS(WRAPPING(a) - WRAPPING(b) - WRAPPING(c) + WRAPPING(d))

INLINE Ints pattern_goes_left(Windows at, global const Node* node, int step) {
    Ints corners[4][4], cells[3][3];
    UNROLL
    for (int i = 0; i < 16; ++i)
        corners[i / 4][i % 4] = ints_at(at.sums + (node->places[1] + i / 4 * node->places[3]) * at.pitch +
                                            node->places[0] + i % 4 * node->places[2],
                                        step);
    UNROLL
    for (int i = 0; i < 9; ++i) {
        const int v = i / 3, u = i % 3;
        cells[v][u] = SUM_WITHIN(corners[v][u], corners[v][u + 1], corners[v + 1][u], corners[v + 1][u + 1]);
    }
#define IS_BRIGHT(v, u) (cells[v][u] >= cells[1][1])
#define BIT(v, u, value) (IS_BRIGHT(v, u) ? (Ints)value : (Ints)0)
    // The pattern goes clockwise from the top left. Its three high bits choose the word.
    global const int* words = (global const int*)(node->places + 8);
#define EITHER(i) (IS_BRIGHT(0, 2) ? (Ints)words[i + 1] : (Ints)words[i])
    const Ints word = IS_BRIGHT(0, 0) ? (IS_BRIGHT(0, 1) ? EITHER(6) : EITHER(4))
                                      : (IS_BRIGHT(0, 1) ? EITHER(2) : EITHER(0));
    return (word >> (BIT(1, 2, 16) | BIT(2, 2, 8) | BIT(2, 1, 4) | BIT(2, 0, 2) | BIT(1, 0, 1)) & 1) != 0;
}

INLINE Lanes weighted_sum(Windows at, global const Node* node, int i, int step) {
    global const int* table = HAS_TILTED && node->is_tilted ? at.tilted : at.sums;
#define CORNER(k) \
    ints_at(table + node->places[8 * i + 2 * k + 1] * at.pitch + node->places[8 * i + 2 * k], step)
    return node->weights[i] * TO_LANES(SUM_WITHIN(CORNER(0), CORNER(1), CORNER(2), CORNER(3)));
}

INLINE Ints feature_goes_left(Windows at, global const Node* node, int step) {
    Lanes feature = weighted_sum(at, node, 0, step) + weighted_sum(at, node, 1, step);
    if (node->weights[2] != 0) feature += weighted_sum(at, node, 2, step);
    return feature * at.gain < node->threshold;
}

// Each tree has NODES nodes. All are tried, and a lane takes the votes of those on its own way.
INLINE Ints votes_of(Windows at, IN(Node, nodes), int first_tree, int end, int trees_apart, int step) {
    Ints total = 0;
    for (int tree = first_tree; tree < end; tree += trees_apart) {
        Ints place = 0;
        for (int i = 0; i < NODES; ++i) {
            const Ints is_here = place == i;
            if (i > 0 && count_of(is_here) == 0) continue;
            global const Node* node = &AT(nodes, tree * NODES + i, 0);
            const Ints is_left =
                IS_LBP ? pattern_goes_left(at, node, step) : feature_goes_left(at, node, step);
            total += is_here ? (is_left ? (Ints)node->votes[0] : (Ints)node->votes[1]) : (Ints)0;
            place = is_here ? (is_left ? (Ints)node->next[0] : (Ints)node->next[1]) : place;
        }
    }
    return total;
}

INLINE Windows windows_at(IN(int, sums), IN(int, tilted), int x, int y, int2 window, int columns) {
    // The far corner is asked for so that check mode tests it.
    global const int* first =
        SPAN(sums, x, y + window.y, window.x + columns) - window.y * (sums_extent.pitch / 4);
    const Windows at = {first, HAS_TILTED ? &AT(tilted, x, y) : first, sums_extent.pitch / 4, 1};
    return at;
}

// One over the area times the deviation, inside the window's rim. It is 0 for a window that is nearly flat.
INLINE Lanes gain_of(Windows at, global const int* squares, int2 window, int step) {
#define INSIDE(table)                                                                               \
    SUM_WITHIN(ints_at(table + at.pitch + 1, step), ints_at(table + at.pitch + window.x - 1, step), \
               ints_at(table + (window.y - 1) * at.pitch + 1, step),                                \
               ints_at(table + (window.y - 1) * at.pitch + window.x - 1, step))
    const int area = (window.x - 2) * (window.y - 2);
    const Ints sum = INSIDE(at.sums), level = TO_INTS(TO_LANES(sum) / (float)area);
    // Counted from about their mean, the squares lose no digits in a float.
    const Lanes rest = TO_LANES(sum - level * area);
    const Lanes spread =
        (float)area * TO_LANES(INSIDE(squares) - level * sum - level * (sum - level * area)) - rest * rest;
    return kept_if(spread > 100.0f * area * area, 1 / sqrt(larger(spread, 1)));
}

INLINE void screen(IN(int, sums), IN(int, squares), IN(int, tilted), int4 row, int x, int y, int step,
                   int2 window, IN(Node, nodes), IN(int4, stages), int most_trees, OUT(uchar, failed_first),
                   OUT(int4, survivors)) {
    Windows at = windows_at(PASS(sums), PASS(tilted), row.x + x * step, row.y, window, LANES * step);
    if (!IS_LBP) at.gain = gain_of(at, &AT(squares, row.x + x * step, row.y), window, step);
    Ints is_alive = COLUMNS < row.z && at.gain > 0, has_failed = 0;
    int stage = 0;
    // With few lanes left, single windows are quicker.
    for (; stage < ROOM(stages) && count_of(is_alive) > (stage > 0 ? LANES / 16 : 0); ++stage) {
        const int4 trees = AT(stages, 0, stage);
        if (stage > 0 && trees.y > most_trees) break;
        const Ints passes = votes_of(at, PASS(nodes), trees.x, trees.y, 1, step) >= trees.z;
        if (stage == 0) has_failed = is_alive && !passes;
        is_alive = is_alive && passes;
    }
    UNROLL
    for (int i = 0; i < LANES; ++i) AT(failed_first, x + i, y) = ((int*)&has_failed)[i];
    if (count_of(is_alive) == 0) return;
    for (int i = 0; i < LANES; ++i) {
        if (((int*)&is_alive)[i] == 0) continue;
        const int next = APPEND(survivors);
        if (next < ROOM(survivors))
            AT(survivors, 0, next) = (int4)(x + i, y, stage, as_int(((float*)&at.gain)[i]));
    }
}

// Takes each window through the first stages. A row of `rows` is a row of windows: x and y of the first in
// the atlas, their number, and their level. A row of `levels` is its y in the atlas, and the step between its
// windows.
KERNEL void screen_windows(IN(int, sums), IN(int, squares), IN(int, tilted), IN(int4, rows), IN(int2, levels),
                           int2 window, IN(Node, nodes), IN(int4, stages), int most_trees,
                           OUT(uchar, failed_first), OUT(int4, survivors)) {
    PLACE_LANES(INT_MAX, ROOM(rows));
    const int4 row = AT(rows, 0, y);
    if (x >= row.z) return;
#define SCREEN(step)                                                                                    \
    screen(PASS(sums), PASS(squares), PASS(tilted), row, x, y, step, window, PASS(nodes), PASS(stages), \
           most_trees, PASS(failed_first), PASS(survivors))
    const int step = AT(levels, 0, row.w).y;
    if (LANES > 1 && step == 2)
        SCREEN(2);
    else
        SCREEN(LANES > 1 ? 1 : step);
}

// The sum over the work-items of a group, for each of them.
INLINE int shared_sum(int own, local int* parts) {
#if IS_SHARED
    parts[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    own = 0;
    for (int i = 0; i < get_local_size(0); ++i) own += parts[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return own;
}

// Takes the survivors through the other stages. The work-items of a group share the trees of one window.
KERNEL void judge_survivors(IN(int, sums), IN(int, tilted), IN(int4, rows), IN(int2, levels), int2 window,
                            IN(Node, nodes), IN(int4, stages), IN(uchar, failed_first), IN(int4, survivors),
                            OUT(int4, hits), local int* parts) {
    const int count = COUNT(survivors), groups = get_num_groups(0), share = (count + groups - 1) / groups;
    // Neighbours in the list take about as long. A GPU deals them out, and a CPU keeps them together for its
    // cache.
    for (int turn = 0; turn < share; ++turn) {
        const int index = IS_SHARED ? turn * groups + get_group_id(0) : get_group_id(0) * share + turn;
        if (index >= count) break;
        const int4 survivor = AT(survivors, 0, index), row = AT(rows, 0, survivor.y);
        const int2 level = AT(levels, 0, row.w);
        // OpenCV skips the window after one that fails the first stage, so of a run of those it tries every
        // other one.
        int run = 0;
        while (run < survivor.x && AT(failed_first, survivor.x - run - 1, survivor.y) != 0) ++run;
        Windows at = windows_at(PASS(sums), PASS(tilted), row.x + survivor.x * level.y, row.y, window, 1);
        at.gain = as_float(survivor.w);
        bool is_alive = run % 2 == 0;
        for (int stage = survivor.z; is_alive && stage < ROOM(stages); ++stage) {
            const int4 trees = AT(stages, 0, stage);
            is_alive = shared_sum(votes_of(at, PASS(nodes), trees.x + get_local_id(0), trees.y,
                                           IS_SHARED ? get_local_size(0) : 1, 1),
                                  parts) >= trees.z;
        }
        if (is_alive && get_local_id(0) == 0) {
            const int next = APPEND(hits);
            if (next < ROOM(hits))
                AT(hits, 0, next) = (int4)(row.w, row.y - level.x, survivor.x * level.y, 0);
        }
    }
}
