// `Fine` is double if the device has it, and else float.

// The level that best parts a histogram: the variance between the two parts is greatest.
KERNEL void otsu_level(IN(int, counts), int levels, OUT(int, level)) {
    Fine pixels = 0, mean = 0;
    for (int i = 0; i < levels; ++i) pixels += AT(counts, i, 0), mean += i * (Fine)AT(counts, i, 0);
    const Fine each = 1 / pixels;
    mean *= each;
    // Levels that no pixel has tie, and OpenCV's rounding picks among them, so the order of the steps
    // matters.
    Fine dark = 0, dark_mean = 0, best = 0;
    for (int i = 0; i < levels; ++i) {
        const Fine share = AT(counts, i, 0) * each;
        dark_mean *= dark;
        dark += share;
        const Fine light = 1 - dark;
        if (fmin(dark, light) < FLT_EPSILON) continue;
        dark_mean = (dark_mean + i * share) / dark;
        const Fine gap = dark_mean - (mean - dark * dark_mean) / light, variance = dark * light * gap * gap;
        if (variance > best) best = variance, AT(level, 0, 0) = i;
    }
}

// The level at which a histogram lies farthest under the line from its peak to the end of its longer tail.
KERNEL void triangle_level(IN(int, counts), int levels, OUT(int, level)) {
    int first = -1, last = 0, peak = 0;
    for (int i = 0; i < levels; ++i) {
        if (AT(counts, i, 0) > 0) first = first < 0 ? i : first, last = i;
        if (AT(counts, i, 0) > AT(counts, peak, 0)) peak = i;
    }
    first = max(first - 1, 0), last = min(last + 1, levels - 1);
    const int step = peak - first < last - peak ? -1 : 1, end = step > 0 ? first : last;
    int farthest = end;
    Fine best = 0;
    for (int i = end + step; i != peak + step; i += step) {
        const Fine depth = (Fine)AT(counts, peak, 0) * (step > 0 ? i : levels - 1 - i) -
                           (Fine)abs(peak - end) * AT(counts, i, 0);
        if (depth > best) best = depth, farthest = i;
    }
    AT(level, 0, 0) = farthest - step;
}
