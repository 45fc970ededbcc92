// A detection is a row of x1, y1, x2, y2, score and class. The classes of a box are the columns of `scores`
// from `classes.x` on, and there are `classes.y` of them.

INLINE float activated(float value) {
#ifdef YOLO_V3
    return 1 / (1 + exp(-value));
#else
    return value;
#endif
}

// The next class after `last` that this row detects, with its score; -1 if there is none. An SSD's box may
// detect several classes, and a YOLO's only its best.
INLINE int next_class(IN(float, scores), int row, int2 classes, float threshold, int last, float* score) {
    global const float* given = SPAN(scores, classes.x, row, classes.y);
#ifdef SSD
    for (int i = last + 1; i < classes.y; ++i) {
        *score = given[i];
        if (given[i] > threshold) return i;
    }
    return -1;
#else
    const float presence = classes.x == 5 ? activated(AT(scores, 4, row)) : 1;
    if (last >= 0 || !(presence > threshold)) return -1;
    float most = given[0];
    for (int i = 1; i < classes.y; ++i) most = given[i] > most ? given[i] : most;
    *score = presence * activated(most);
    if (!(*score > threshold)) return -1;
    int best = 0;
    while (given[best] != most) ++best;
    return best;
#endif
}

KERNEL void count_candidates(IN(float, scores), int boxes, int2 classes, float threshold, OUT(int, counts)) {
    PLACE(boxes, 1);
    float score;
    int count = 0;
    for (int i = -1;
         (i = next_class(PASS(scores), get_global_id(2) * boxes + x, classes, threshold, i, &score)) >= 0;)
        ++count;
    AT(counts, x, 0) = count;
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
        const int row = get_global_id(2) * boxes + box;
        float score;
        for (int n = 0, i = -1; n < AT(counts, box, 0); ++n, ++next) {
            i = next_class(PASS(scores), row, classes, threshold, i, &score);
            if (next >= ROOM(found)) continue;
            vstore4(corners_of(vload4(0, SPAN(geometry, 0, row, 4)), box, PASS(shapes), PASS(numbers)), 0,
                    SPAN(found, 0, next, 4));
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
