// A box's key sorts it by its score, the best first, and then by its index. A NaN is the lowest. The last
// word says whether the box is struck out.
INLINE uint4 key_of(float score, int box) {
    const uint bits = as_uint(score == score ? score + 0.0f : -INFINITY);
    return (uint4)(bits >> 31 ? bits : bits ^ 0x7fffffffu, box, 0, false);
}

// Scores are a row, or a list with one column.
KERNEL void key_boxes(IN(float, boxes), IN(float, scores), int scores_in_a_row, OUT(uint4, keys),
                      OUT(int, mismatch), OUT(int, too_many)) {
    const int count = COUNT(boxes);
    const bool fits = count == (scores_in_a_row > 0 ? scores_in_a_row : COUNT(scores));
    if (!fits && get_global_id(0) == 0) APPEND(mismatch);
    if (count > MOST_BOXES && get_global_id(0) == 0) APPEND(too_many);
    PLACE(count, 1);
    if (x == 0) SET_COUNT(keys, count);
    AT(keys, 0, x) = key_of(!fits ? 0 : scores_in_a_row ? AT(scores, x, 0) : AT(scores, 0, x), x);
}

// The same for rows that hold their own scores.
KERNEL void key_detections(IN(float, rows), OUT(uint4, keys), OUT(int, too_many)) {
    const int count = COUNT(rows);
    if (count > MOST_BOXES && get_global_id(0) == 0) APPEND(too_many);
    PLACE(count, 1);
    if (x == 0) SET_COUNT(keys, count);
    AT(keys, 0, x) = key_of(AT(rows, 4, x), x);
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
KERNEL void suppress_boxes(IN(float4, boxes), OUT(int, order), float iou, int by_class, int most,
                           OUT(int, kept)) {
    const int count = COUNT(boxes) > MOST_BOXES ? 0 : COUNT(boxes);
    int found = 0;
    for (int i = 0; i < count && found < most; ++i) {
        const int box = AT(order, 1, i);
        const bool is_kept = !AT(order, 3, i);
        if (is_kept && get_local_id(0) == 0 && found < ROOM(kept)) AT(kept, 0, found) = box;
        found += is_kept;
        for (int j = i + 1 + get_local_id(0); is_kept && j < count; j += get_local_size(0)) {
            const int other = AT(order, 1, j);
            if (by_class && AT(boxes, 1, box).y != AT(boxes, 1, other).y) continue;
            if (overlaps(AT(boxes, 0, box), AT(boxes, 0, other), iou)) AT(order, 3, j) = true;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    if (get_local_id(0) == 0) SET_COUNT(kept, found);
}

// `places` has a row of two scales and two offsets, for each image or for them all.
KERNEL void place_detections(IN(float4, all), IN(int, kept), IN(float4, places), OUT(float, rows)) {
    PLACE(COUNT(kept), 1);
    if (x == 0) SET_COUNT(rows, COUNT(kept));
    if (x >= ROOM(rows)) return;
    const float4 place = AT(places, 0, min((int)get_global_id(2), ROOM(places) - 1));
    vstore4(AT(all, 0, AT(kept, 0, x)) * place.xyxy + place.zwzw, 0, SPAN(rows, 0, x, 4));
    vstore2(AT(all, 1, AT(kept, 0, x)).xy, 0, SPAN(rows, 4, x, 2));
}
