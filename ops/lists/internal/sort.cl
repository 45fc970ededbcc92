// Keys sort by x, then y, then z, and no two are the same.
INLINE bool comes_before(uint4 a, uint4 b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

// One pass of a merge sort: `ways` sorted runs of `run` keys become one. Each key finds its own place, by a
// binary search in each of the runs.
KERNEL void merge_runs(IN(uint4, list), IN(uint4, keys), int run, int ways, OUT(uint4, merged)) {
    const int count = COUNT(list);
    PLACE(count, 1);
    const uint4 own = AT(keys, 0, x);
    const int first = x / run / ways * ways * run;
    int place = first;
    for (int way = 0, start = first; way < ways && start < count; ++way, start += run) {
        int low = start;
        for (int high = min(start + run, count); low < high;) {
            const int middle = (low + high) / 2;
            if (comes_before(AT(keys, 0, middle), own))
                low = middle + 1;
            else
                high = middle;
        }
        place += low - start;
    }
    AT(merged, 0, place) = own;
}
