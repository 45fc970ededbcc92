// Scores are a row, or a list with one column. A NaN is the lowest.
INLINE float score_of(IN(float, scores), int is_row, int box) {
    const float score = AT(scores, is_row ? box : 0, is_row ? 0 : box);
    return score == score ? score : -INFINITY;
}

// Each box counts those that beat it, which is its place in the order.
KERNEL void order_boxes(IN(float, boxes), IN(float, scores), int scores_in_a_row, OUT(int2, order),
                        OUT(int, mismatch)) {
    const int count = COUNT(boxes);
    const bool fits = count == (scores_in_a_row > 0 ? scores_in_a_row : COUNT(scores));
    if (!fits && get_global_id(0) == 0) APPEND(mismatch);
    PLACE(count, 1);
    int rank = fits ? 0 : x;
    for (int other = 0; fits && other < count; ++other) {
        const float own = score_of(PASS(scores), scores_in_a_row, x),
                    rival = score_of(PASS(scores), scores_in_a_row, other);
        rank += rival > own | (rival == own & other < x);
    }
    AT(order, 0, rank) = (int2)(x, false);
}

INLINE float area_of(float4 box) {
    return fmax(box.z - box.x, 0.0f) * fmax(box.w - box.y, 0.0f);
}

INLINE bool overlaps(float4 a, float4 b, float iou) {
    const float shared = area_of((float4)(fmax(a.xy, b.xy), fmin(a.zw, b.zw)));
    return shared > iou * (area_of(a) + area_of(b) - shared);
}

// One work-group goes down the order. Each box that is still there is kept, and strikes out those that it
// overlaps.
KERNEL void suppress_boxes(IN(float4, boxes), OUT(int, order), float iou, OUT(int, kept)) {
    const int count = COUNT(boxes);
    int found = 0;
    for (int i = 0; i < count; ++i) {
        const int box = AT(order, 0, i);
        const bool is_kept = !AT(order, 1, i);
        if (is_kept && get_local_id(0) == 0 && found < ROOM(kept)) AT(kept, 0, found) = box;
        found += is_kept;
        for (int j = i + 1 + get_local_id(0); is_kept && j < count; j += get_local_size(0)) {
            if (overlaps(AT(boxes, 0, box), AT(boxes, 0, AT(order, 0, j)), iou)) AT(order, 1, j) = true;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    if (get_local_id(0) == 0) SET_COUNT(kept, found);
}
