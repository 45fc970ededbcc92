// Lists the windows whose score is high enough, as `boxes_of` takes them.
KERNEL void list_hits(IN(float, scores), int2 windows, int columns_apart, float least, int level, int2 stride,
                      int2 padding, OUT(int4, hits)) {
    PLACE(windows.x, windows.y);
    const float score = AT(scores, x * columns_apart, y);
    if (!(score >= least)) return;
    const int next = APPEND(hits);
    if (next < ROOM(hits))
        AT(hits, 0, next) = (int4)(level, y * stride.y - padding.y, x * stride.x - padding.x, as_int(score));
}
