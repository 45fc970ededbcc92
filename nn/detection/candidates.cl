// A detection is a row of x1, y1, x2, y2, score and class. The classes of a box are the fields of `scores`
// from `classes.x` on, and there are `classes.y` of them. A box's fields are a row, or for YOLOv8 a column.
// An SSD's `geometry` has a row for each image, and a pixel for each box.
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

#define GIVEN(i) FIELD(scores, classes.x + (i), box)

INLINE float presence_of(IN(float, scores), int box, int boxes, int2 classes) {
    return classes.x == 5 ? activated(FIELD(scores, 4, box)) : 1;
}

// Notes for each box how many classes it detects, and the first of them. An SSD's box may detect several,
// and a YOLO's only its best. A work-item takes TOGETHER boxes.
KERNEL void count_candidates(IN(float, scores), int boxes, int2 classes, float threshold, OUT(int2, counts)) {
    PLACE((boxes + TOGETHER - 1) / TOGETHER, 1);
#ifdef SSD
    for (int box = x * TOGETHER; box < min((x + 1) * TOGETHER, boxes); ++box) {
        int count = 0, first = classes.y;
        for (int i = 0; i < classes.y; ++i)
            count += GIVEN(i) > threshold, first = min(first, GIVEN(i) > threshold ? i : classes.y);
        AT(counts, box, 0) = (int2)(count, first);
    }
#else
    const int first = x * TOGETHER, count = min(TOGETHER, boxes - first);
    float most[TOGETHER];
    int best[TOGETHER];
    for (int k = 0, box = first; k < count; ++k, ++box) most[k] = GIVEN(0), best[k] = 0;
    // Where a box is a row, most are ruled out before their classes are read.
    const bool is_hopeful = TOGETHER > 1 || presence_of(PASS(scores), first, boxes, classes) > threshold;
    for (int i = 1; i < (is_hopeful ? classes.y : 0); ++i) {
        global const float* given = &FIELD(scores, classes.x + i, first);
        for (int k = 0; k < (TOGETHER == 1 ? 1 : count); ++k) {
            best[k] = given[k] > most[k] ? i : best[k];
            most[k] = given[k] > most[k] ? given[k] : most[k];
        }
    }
    for (int k = 0, box = first; k < count; ++k, ++box) {
        const float score = presence_of(PASS(scores), box, boxes, classes) * activated(most[k]);
        AT(counts, box, 0) = (int2)(is_hopeful && score > threshold, best[k]);
    }
#endif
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
                            IN(float, shapes), IN(float, numbers), IN(int2, counts), IN(float, earlier),
                            int has_earlier, OUT(float, found), local int* parts) {
    const int kept = has_earlier ? COUNT(earlier) : 0;
    FOR_OWN_STRETCH(row, min(kept, ROOM(found)))
    vstore4(vload4(0, SPAN(earlier, 0, row, 4)), 0, SPAN(found, 0, row, 4));
    FOR_OWN_STRETCH(row, min(kept, ROOM(found)))
    vstore2(vload2(0, SPAN(earlier, 4, row, 2)), 0, SPAN(found, 4, row, 2));
    int next = 0;
    FOR_OWN_STRETCH(box, boxes) next += AT(counts, box, 0).x;
    next = kept + count_before(parts, next);
    FOR_OWN_STRETCH(box, boxes) {
        const int2 noted = AT(counts, box, 0);
        for (int n = 0, i = noted.y; n < noted.x; ++n, ++i, ++next) {
#ifdef SSD
            while (!(GIVEN(i) > threshold)) ++i;
            const float4 given = vload4(0, SPAN(geometry, 4 * box, get_global_id(2), 4));
            const float2 verdict = (float2)(GIVEN(i), classes.x + i);
#else
            const float4 given = (float4)(FIELD(geometry, 0, box), FIELD(geometry, 1, box),
                                          FIELD(geometry, 2, box), FIELD(geometry, 3, box));
            const float2 verdict =
                (float2)(presence_of(PASS(scores), box, boxes, classes) * activated(GIVEN(i)), i);
#endif
            if (next >= ROOM(found)) continue;
            vstore4(corners_of(given, box, PASS(shapes), PASS(numbers)), 0, SPAN(found, 0, next, 4));
            vstore2(verdict, 0, SPAN(found, 4, next, 2));
        }
    }
    if (IS_LAST_ITEM) SET_COUNT(found, next);
}
