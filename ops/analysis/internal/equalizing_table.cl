/// The table that spreads a histogram of bytes evenly.
/// @internal
/// @size [256, 1]
/// @sampler counts type=int border=replicate
OP uchar equalizing_table(Sampler counts, Position p) {
    int darkest = 0, brighter = 0, up_to_here = 0;
    _Pragma("unroll 64") for (int level = 0; level < 256; ++level) {
        const int count = at(counts, level, 0);
        if (darkest > 0) brighter += count;
        if (darkest > 0 && level <= p.x) up_to_here += count;
        if (darkest == 0) darkest = count;
    }
    return brighter == 0 ? p.x : narrow((float)up_to_here * (255.0f / (float)brighter));
}
