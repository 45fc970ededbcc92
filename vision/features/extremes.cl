// Sets a flag if a sample is NaN, or so large that the squares of 4,096 differences might not add up in an
// f32. Each work-item takes one place in both lists.
KERNEL void find_extremes(IN(float, query), IN(float, train), int columns, OUT(int, flag)) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= columns) return;
    const float own = y < COUNT(query) ? AT(query, x, y) : 0, other = y < COUNT(train) ? AT(train, x, y) : 0;
    if (!(fabs(own) < 1e17f && fabs(other) < 1e17f)) atomic_or(&AT(flag, 0, 0), 1);
}
