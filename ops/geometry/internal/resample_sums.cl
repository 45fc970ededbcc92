// What the kernels that resample along the rows and then down the columns share. The sums are those of
// `resample`, in its order.
typedef VECTOR_OF(int, LANES) Indices;
#if IS_WHOLE
typedef int Total;
typedef Indices Totals;
#define TO_TOTALS VECTOR_OF(convert_int, LANES)
#else
typedef Scalar Total;
typedef Lanes Totals;
#define TO_TOTALS
#endif

#define LOAD_LANES VECTOR_OF(vload, LANES)
#define STORE_LANES VECTOR_OF(vstore, LANES)

// Memory is read and written in bursts, which a CPU does not foresee. So the loops that only compute ask for
// the pixels that come next, once for each line of the cache.
#define PREFETCH_RUN(name, x, y, count) \
    for (int i = 0; i < (count); i += 64 / (CHANNELS * sizeof(Sample))) PREFETCH(name, (x) + i, y)

INLINE int source_of(int place, int length) {
    return BORDER(MIRRORS_START && place < 0 ? -place : place, length);
}

// An infinity under a weight of zero must not spoil the sum.
INLINE Lanes add_term(Lanes sum, Lanes weight, Lanes sample) {
    return IS_FLOAT ? weight != 0 ? sum + weight * sample : sum : sum + weight * sample;
}

INLINE Sample rounded(Total total, Scalar gain) {
#if IS_WHOLE
    return round_within((total + (1 << (SUM_BITS - 1))) >> SUM_BITS, LOWEST, HIGHEST);
#elif IS_FLOAT
    return total * gain;
#else
    return round_within(total * gain, (float)LOWEST, (float)HIGHEST);
#endif
}

INLINE Totals add_row(Totals sum, Total weight, Totals row) {
#if IS_WHOLE
    return sum + (weight * (row >> ROW_BITS) >> TERM_BITS);
#else
    return add_term(sum, weight, row);
#endif
}
