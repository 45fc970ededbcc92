/// The table that spreads a histogram of bytes evenly.
/// @internal
/// @size [256, 1]
/// @sampler counts type=int border=replicate
OP uchar equalizing_table(Sampler counts, Position p) {
    counts.inside = 1;
    int first = 255, all = 0, up_to_here = 0;
    _Pragma("unroll 64") for (int level = 0; level < 256; ++level) {
        const int count = at(counts, level, 0);
        first = min(first, count > 0 ? level : 255);
        all += count;
        up_to_here += level <= p.x ? count : 0;
    }
    const int darkest = at(counts, first, 0), brighter = all - darkest;
    return brighter == 0 ? p.x : narrow((float)max(up_to_here - darkest, 0) * (255.0f / (float)brighter));
}
