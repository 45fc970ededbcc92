// The table that spreads a histogram of bytes evenly. `parts` has two words for each work-item.
KERNEL void equalize(IN(int, counts), local int* parts, OUT(uchar, table)) {
    const int items = get_local_size(0);
    int own = 0, own_darkest = 0;
    FOR_OWN_STRETCH(level, 256) {
        own += AT(counts, level, 0);
        if (own_darkest == 0) own_darkest = AT(counts, level, 0);
    }
    parts[items + get_local_id(0)] = own_darkest;
    int up_to_here = count_before(parts, own), darkest = 0, all = 0;
    for (int i = 0; i < items; ++i) {
        all += parts[i];
        if (darkest == 0) darkest = parts[items + i];
    }
    FOR_OWN_STRETCH(level, 256) {
        up_to_here += AT(counts, level, 0);
        const float spread = (float)max(up_to_here - darkest, 0) * (255.0f / (float)(all - darkest));
        AT(table, level, 0) = all == darkest ? level : round_within(spread, 0.0f, 255.0f);
    }
}
