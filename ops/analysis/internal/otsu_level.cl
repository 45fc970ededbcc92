/// The level that best parts a histogram: the variance between the two parts is greatest.
/// @internal
/// @size 1
/// @table counts type=int
/// @reduce level by=writes bins=1
OP void otsu_level(Table counts, int* level) {
    Fine pixels = 0, mean = 0;
    for (int i = 0; i < counts.size; ++i) pixels += at(counts, i), mean += i * (Fine)at(counts, i);
    const Fine each = 1 / pixels;
    mean *= each;
    // Levels that no pixel has tie, and OpenCV's rounding picks among them, so the order of the steps
    // matters.
    Fine dark = 0, dark_mean = 0, best = 0;
    for (int i = 0; i < counts.size; ++i) {
        const Fine share = at(counts, i) * each;
        dark_mean *= dark;
        dark += share;
        const Fine light = 1 - dark;
        if (fmin(dark, light) < FLT_EPSILON) continue;
        dark_mean = (dark_mean + i * share) / dark;
        const Fine gap = dark_mean - (mean - dark * dark_mean) / light, variance = dark * light * gap * gap;
        if (variance > best) best = variance, *level = i;
    }
}
