// A detection is a row of x1, y1, x2, y2, score and class. The classes of a box are the fields of `scores`
// from `classes.x` on, and there are `classes.y` of them. A box's fields are a row, or for YOLOv8 a column.
#ifdef YOLO_V8
#define FIELD(name, field, box) AT(name, box, (int)get_global_id(2) * (classes.x + classes.y) + (field))
#else
#define FIELD(name, field, box) AT(name, field, (int)get_global_id(2) * boxes + (box))
#endif

INLINE float activated(float value) {
#ifdef YOLO_V3
    return 1 / (1 + exp(-value));
#else
    return value;
#endif
}

// The next class after `last` that this box detects, with its score; -1 if there is none. An SSD's box may
// detect several classes, and a YOLO's only its best.
INLINE int next_class(IN(float, scores), int box, int boxes, int2 classes, float threshold, int last,
                      float* score) {
#define GIVEN(i) FIELD(scores, classes.x + (i), box)
#ifdef SSD
    for (int i = last + 1; i < classes.y; ++i) {
        *score = GIVEN(i);
        if (*score > threshold) return i;
    }
    return -1;
#else
    const float presence = classes.x == 5 ? activated(FIELD(scores, 4, box)) : 1;
    if (last >= 0 || !(presence > threshold)) return -1;
    float most = GIVEN(0);
    for (int i = 1; i < classes.y; ++i) most = GIVEN(i) > most ? GIVEN(i) : most;
    *score = presence * activated(most);
    if (!(*score > threshold)) return -1;
    int best = 0;
    while (GIVEN(best) != most) ++best;
    return best;
#endif
}

// Few boxes detect anything. Where they lie side by side, one pass in vectors rules out most of TOGETHER.
INLINE void find_hopefuls(IN(float, scores), int first, int boxes, int2 classes, float threshold,
                          int* hopefuls) {
#ifdef YOLO_V8
    int4 passes[TOGETHER / 4] = {0};
    for (int i = 0; i < classes.y; ++i) {
        UNROLL
        for (int k = 0; k < TOGETHER / 4; ++k)
            passes[k] |=
                vload4(0, &FIELD(scores, classes.x + i, min(first + 4 * k, (boxes - 1) & -4))) > threshold;
    }
    UNROLL
    for (int k = 0; k < TOGETHER / 4; ++k) vstore4(passes[k], k, hopefuls);
#else
    hopefuls[0] = 1;
#endif
}

KERNEL void count_candidates(IN(float, scores), int boxes, int2 classes, float threshold, OUT(int, counts)) {
    PLACE((boxes + TOGETHER - 1) / TOGETHER, 1);
    const int first = x * TOGETHER;
    int hopefuls[TOGETHER];
    find_hopefuls(PASS(scores), first, boxes, classes, threshold, hopefuls);
    for (int box = first; box < min(first + TOGETHER, boxes); ++box) {
        float score;
        int count = 0;
        for (int i = -1; hopefuls[box - first] &&
                         (i = next_class(PASS(scores), box, boxes, classes, threshold, i, &score)) >= 0;)
            ++count;
        AT(counts, box, 0) = count;
    }
}

// For an SSD, `shapes` has the priors and `numbers` the variances. For YOLOv3, they have the anchors, and
// then the grid's width, its cells and the stride.
INLINE float4 corners_of(float4 given, int box, IN(float, shapes), IN(float, numbers)) {
    float2 centre = given.xy, size = given.zw;
#if defined(SSD)
    const float4 prior = vload4(0, SPAN(shapes, 0, box, 4));
    centre = (prior.xy + prior.zw) / 2 + given.xy * AT(numbers, 0, 0) * (prior.zw - prior.xy);
    size = exp(given.zw * AT(numbers, 1, 0)) * (prior.zw - prior.xy);
#elif defined(YOLO_V3)
    const int width = AT(numbers, 0, 0), cells = AT(numbers, 1, 0), cell = box % cells;
    centre =
        (float2)(cell % width + activated(given.x), cell / width + activated(given.y)) * AT(numbers, 2, 0);
    size = exp(given.zw) * vload2(0, SPAN(shapes, box / cells * 2, 0, 2));
#endif
    return (float4)(centre - size / 2, centre + size / 2);
}

KERNEL void list_candidates(IN(float, geometry), IN(float, scores), int boxes, int2 classes, float threshold,
                            IN(float, shapes), IN(float, numbers), IN(int, counts), IN(float, earlier),
                            int has_earlier, OUT(float, found), local int* parts) {
    const int kept = has_earlier ? COUNT(earlier) : 0;
    FOR_OWN_STRETCH(row, min(kept, ROOM(found)))
    vstore4(vload4(0, SPAN(earlier, 0, row, 4)), 0, SPAN(found, 0, row, 4));
    FOR_OWN_STRETCH(row, min(kept, ROOM(found)))
    vstore2(vload2(0, SPAN(earlier, 4, row, 2)), 0, SPAN(found, 4, row, 2));
    int next = 0;
    FOR_OWN_STRETCH(box, boxes) next += AT(counts, box, 0);
    next = kept + count_before(parts, next);
    FOR_OWN_STRETCH(box, boxes) {
        float score;
        for (int n = 0, i = -1; n < AT(counts, box, 0); ++n, ++next) {
            i = next_class(PASS(scores), box, boxes, classes, threshold, i, &score);
            if (next >= ROOM(found)) continue;
            const float4 given = (float4)(FIELD(geometry, 0, box), FIELD(geometry, 1, box),
                                          FIELD(geometry, 2, box), FIELD(geometry, 3, box));
            vstore4(corners_of(given, box, PASS(shapes), PASS(numbers)), 0, SPAN(found, 0, next, 4));
            AT(found, 4, next) = score;
#ifdef SSD
            AT(found, 5, next) = classes.x + i;
#else
            AT(found, 5, next) = i;
#endif
        }
    }
    if (IS_LAST_ITEM) SET_COUNT(found, next);
}
