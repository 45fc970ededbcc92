/// The level at which a histogram lies farthest under the line from its peak to the end of its longer tail.
/// @internal
/// @size 1
/// @table counts type=int
/// @reduce level by=writes bins=1
OP void triangle_level(Table counts, int* level) {
    int first = -1, last = 0, peak = 0;
    for (int i = 0; i < counts.size; ++i) {
        if (at(counts, i) > 0) first = first < 0 ? i : first, last = i;
        if (at(counts, i) > at(counts, peak)) peak = i;
    }
    first = max(first - 1, 0), last = min(last + 1, counts.size - 1);
    const int step = peak - first < last - peak ? -1 : 1, end = step > 0 ? first : last;
    int farthest = end;
    Fine best = 0;
    for (int i = end + step; i != peak + step; i += step) {
        const Fine depth = (Fine)at(counts, peak) * (step > 0 ? i : counts.size - 1 - i) -
                           (Fine)abs(peak - end) * at(counts, i);
        if (depth > best) best = depth, farthest = i;
    }
    *level = farthest - step;
}
