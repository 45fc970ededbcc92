// `Fine` is double if the device has it, and else float.

// The level that best parts a histogram: the variance between the two parts is greatest.
INLINE void otsu_step_by_step(IN(int, counts), int levels, OUT(int, level)) {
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

// What a work-item has found among its levels.
typedef struct {
    Fine pixels, sum, best, second;
    int level;
} Share;

// The same, sooner: each work-item scores some levels from running sums. Only if the two best scores are so
// near that rounding might choose between them, or a side is nearly empty, do the steps above decide.
KERNEL void otsu_level(IN(int, counts), int levels, local Share* shares, OUT(int, level)) {
    const int own = get_local_id(0), items = get_local_size(0);
    const int first = own * levels / items, end = (own + 1) * levels / items;
    Fine pixels = 0, sum = 0, all_pixels = 0, all_sum = 0, best = 0, second = 0;
    for (int i = first; i < end; ++i) pixels += AT(counts, i, 0), sum += i * (Fine)AT(counts, i, 0);
    shares[own].pixels = pixels, shares[own].sum = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < items; ++i) {
        if (i == own) pixels = all_pixels, sum = all_sum;
        all_pixels += shares[i].pixels, all_sum += shares[i].sum;
    }
    int found = 0;
    for (int i = first; i < end; ++i) {
        pixels += AT(counts, i, 0), sum += i * (Fine)AT(counts, i, 0);
        const Fine rest = all_pixels - pixels, gap = all_sum * pixels - sum * all_pixels;
        const Fine score = fmin(pixels, rest) > 0 ? gap / pixels * (gap / rest) : 0;
        if (score > best) found = fmin(pixels, rest) > 1e-4f * all_pixels ? i : -1;
        second = fmax(second, fmin(score, best)), best = fmax(best, score);
        // The steps skip so small a side, and then lose its sum.
        if (pixels > 0 && pixels < 1.001f * FLT_EPSILON * all_pixels) second = INFINITY;
    }
    shares[own].best = best, shares[own].second = second, shares[own].level = found;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 1; own == 0 && i < items; ++i) {
        if (shares[i].best > best) found = shares[i].level;
        second = fmax(fmax(second, shares[i].second), fmin(shares[i].best, best));
        best = fmax(best, shares[i].best);
    }
    const bool is_clear = found >= 0 && second < best * (1 - (sizeof(Fine) == 8 ? 1e-6f : 1e-3f));
    if (own == 0 && is_clear) AT(level, 0, 0) = found;
    if (own == 0 && !is_clear) otsu_step_by_step(PASS(counts), levels, PASS(level));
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
