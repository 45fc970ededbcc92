// As in reductions.hpp. A NaN wins a minimum and a maximum.
enum { FOLD_SUM, FOLD_PRODUCT, FOLD_MIN, FOLD_MAX, FOLD_LAST };

INLINE Total combined(Total total, Total next) {
    if (FOLD == FOLD_SUM) return total + next;
    if (FOLD == FOLD_PRODUCT) return total * next;
    return FOLD == FOLD_LAST || (FOLD == FOLD_MIN ? next < total : next > total) || next != next ? next
                                                                                                 : total;
}

INLINE Total total_at(FUSED(src), int x, int y) {
    Entry entry;
    LOAD(src, x, y, &entry);
    return entry;
}

// Each row of the result combines `length` rows that lie `inner` apart.
KERNEL void reduce_down(FUSED(src), FUSED(dst), int2 size, int each, int length, int inner) {
    FOR_OWN_RUNS(size, each) {
        const int top = (uint)y / inner * inner * length + (uint)y % inner;
        Total totals[RUN];
        FOR_RUN(i) totals[i] = total_at(PASS_FUSED(src), first + i, top);
        for (int k = 1; k < length; ++k) {
            FOR_RUN(i) totals[i] = combined(totals[i], total_at(PASS_FUSED(src), first + i, top + k * inner));
        }
        FOR_RUN(i) STORE(dst, first + i, y, totals + i);
    }
}

// A work-group combines each of its rows. A GPU's work-items each keep a total, and so do the lanes of a
// CPU's one.
KERNEL void reduce_across(FUSED(src), FUSED(dst), int2 size, int each, local Total* parts) {
    enum { LANES = RUN == 1 ? 1 : 32 };
    const int item = get_local_id(0), stride = RUN == 1 ? get_local_size(0) : LANES,
              used = min(stride, size.x);
    for (int y = get_group_id(0) * each, end = min(y + each, size.y); y < end; ++y) {
        Total totals[LANES];
        for (int x = item; x < size.x; x += stride) {
            const int count = min((int)LANES, size.x - x);
            FOR_RUN(i) {
                const Total next = total_at(PASS_FUSED(src), x + i, y);
                totals[i] = x == item ? next : combined(totals[i], next);
            }
        }
#if RUN == 1
        if (item < used) parts[item] = totals[0];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 1; item == 0 && i < used; ++i) totals[0] = combined(totals[0], parts[i]);
        barrier(CLK_LOCAL_MEM_FENCE);
#else
        for (int i = 1; i < used; ++i) totals[0] = combined(totals[0], totals[i]);
#endif
        if (item == 0) STORE(dst, 0, y, totals);
    }
}

// `size` is that of one row, whose columns each go down `length` rows.
KERNEL void sum_down(FUSED(src), FUSED(dst), int2 size, int each, int length) {
    FOR_OWN_RUNS(size, each) {
        Total totals[RUN];
        FOR_RUN(i) totals[i] = 0;
        for (int k = 0; k < length; ++k) {
            FOR_RUN(i) totals[i] += total_at(PASS_FUSED(src), first + i, k);
            FOR_RUN(i) STORE(dst, first + i, k, totals + i);
        }
    }
}

// Each sample counts those of its row that beat it, and gives up at k. It goes through them `hop` apart,
// which has no factor in common with their number, so that it gives up early on a sorted row too. A NaN is
// the largest.
KERNEL void rank_samples(IN(Entry, src), int2 size, int each, int k, int hop, int is_largest,
                         OUT(Entry, best), OUT(int, indices)) {
    FOR_OWN_RUNS(size, each) {
        global const Entry* const row = SPAN(src, 0, y, size.x);
        // What is worse than a sample that has lost needs no counting.
        int loser = -1;
        for (int x = first; x < first + count; ++x) {
            const Entry own = row[x];
            if (loser >= 0 && (is_largest ? own <= row[loser] : own >= row[loser])) continue;
            int rank = 0;
            for (uint seen = 0, other = 0; seen < size.x && rank < k;
                 ++seen, other += hop, other -= other >= size.x ? size.x : 0) {
                const Entry rival = row[other];
                const bool is_above = rival > own || (rival != rival && own == own),
                           is_below = rival < own || (own != own && rival == rival);
                rank += is_above || is_below ? is_above == (is_largest != 0) : other < x;
            }
            if (rank >= k) {
                loser = x;
                continue;
            }
            AT(best, rank, y) = own;
            AT(indices, rank, y) = x;
        }
    }
}

// Indices outside are left out. Where updates are combined, one work-item takes them all, so that their order
// is fixed.
KERNEL void scatter_samples(IN(int, indices), IN(Entry, updates), int count, int each, int2 size,
                            OUT(Entry, dst)) {
    for (int i = get_global_id(0) * each, end = min(i + each, count); i < end; ++i) {
        const uint index = AT(indices, i, 0), x = index % size.x, y = index / size.x;
        if (y < size.y) AT(dst, x, y) = combined(AT(dst, x, y), AT(updates, i, 0));
    }
}
