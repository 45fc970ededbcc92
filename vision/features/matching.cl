// A descriptor is CHUNKS of Chunk. Each query keeps its K nearest, in order; a tie goes to the earlier row.

#if HAMMING
#define APART(a, b) (int)popcount((Chunk)(a ^ b))
#define Distance int
#elif LANES == 4
#define APART(a, b) \
    fma(a.x - b.x, a.x - b.x, fma(a.y - b.y, a.y - b.y, fma(a.z - b.z, a.z - b.z, SQUARE(a.w - b.w))))
#define Distance float
#else
#define APART(a, b) SQUARE(a - b)
#define Distance float
#endif

INLINE void clear(float* distances, int* rows) {
    UNROLL
    for (int i = 0; i < K; ++i) distances[i] = INFINITY, rows[i] = -1;
}

INLINE void offer(float* distances, int* rows, float distance, int row) {
    if (!(distance < distances[K - 1])) return;
    bool is_placed = false;
    UNROLL
    for (int i = K - 1; i >= 0; --i) {
        const bool moves = i > 0 && distance < distances[max(i - 1, 0)];
        if (!is_placed)
            distances[i] = moves ? distances[max(i - 1, 0)] : distance,
            rows[i] = moves ? rows[max(i - 1, 0)] : row;
        is_placed = is_placed || !moves;
    }
}

INLINE void keep(OUT(int2, found), int query, int slice, const float* distances, const int* rows) {
    UNROLL
    for (int i = 0; i < K; ++i) AT(found, slice * K + i, query) = (int2)(rows[i], as_int(distances[i]));
}

INLINE int slice_length(int rows, int slices) {
    return max(16, (rows + slices - 1) / slices);
}

// A query of bits stays in registers. One of floats would leave a GPU few work-items at a time, so each part
// of it that is loaded serves many rows.
#define ROWS_AT_ONCE 16

// Neighbouring work-items hold different queries, and read the same rows of their slice together.
KERNEL void search_slices(IN(Chunk, query), IN(Chunk, train), int slices, OUT(int2, found)) {
    const int2 counts = (int2)(COUNT(query), COUNT(train));
    const int slice = slice_length(counts.y, slices);
    PLACE(counts.x, (counts.y + slice - 1) / slice);
    float distances[K];
    int rows[K];
    clear(distances, rows);
    const int end = min(y * slice + slice, counts.y);
#if HAMMING
    Chunk own[CHUNKS];
    for (int i = 0; i < CHUNKS; ++i) own[i] = AT(query, i, x);
    for (int row = y * slice; row < end; ++row) {
        Distance sum = 0;
#pragma unroll 32
        for (int i = 0; i < CHUNKS; ++i) sum += APART(own[i], AT(train, i, row));
        offer(distances, rows, sum, row);
    }
#else
    for (int row = y * slice; row < end; row += ROWS_AT_ONCE) {
        Distance sums[ROWS_AT_ONCE] = {0};
#pragma unroll 4
        for (int i = 0; i < CHUNKS; ++i) {
            const Chunk a = AT(query, i, x);
            UNROLL
            for (int r = 0; r < ROWS_AT_ONCE; ++r) {
                const Chunk b = AT(train, i, min(row + r, end - 1));
                sums[r] += APART(a, b);
            }
        }
        UNROLL
        for (int r = 0; r < ROWS_AT_ONCE; ++r)
            if (row + r < end) offer(distances, rows, sums[r], row + r);
    }
#endif
    keep(PASS(found), x, y, distances, rows);
}

#if QUERIES > 1
// On a CPU a work-item holds a query in each lane of its vectors, and each lane sums in the order above.
typedef struct {
    float16 x, y, z, w;
} Chunks;

KERNEL void search_in_lanes(IN(Chunk, query), IN(Chunk, train), int slices, OUT(int2, found)) {
    const int2 counts = (int2)(COUNT(query), COUNT(train));
    const int slice = slice_length(counts.y, slices);
    PLACE((counts.x + QUERIES - 1) / QUERIES, (counts.y + slice - 1) / slice);
    const int first = QUERIES * x, queries = min(QUERIES, counts.x - first);
    Chunks own[CHUNKS];
    float distances[QUERIES][K], lanes[4][QUERIES] = {{0}};
    int rows[QUERIES][K];
    for (int i = 0; i < CHUNKS; ++i) {
        for (int q = 0; q < queries; ++q) {
            const Chunk chunk = AT(query, i, first + q);
            lanes[0][q] = chunk.x, lanes[1][q] = chunk.y, lanes[2][q] = chunk.z, lanes[3][q] = chunk.w;
        }
        own[i] =
            (Chunks){vload16(0, lanes[0]), vload16(0, lanes[1]), vload16(0, lanes[2]), vload16(0, lanes[3])};
    }
    for (int q = 0; q < queries; ++q) clear(distances[q], rows[q]);
    for (int row = y * slice; row < min(y * slice + slice, counts.y); ++row) {
        float16 sums = 0;
        for (int i = 0; i < CHUNKS; ++i) sums += APART(own[i], AT(train, i, row));
        vstore16(sums, 0, lanes[0]);
        for (int q = 0; q < queries; ++q) offer(distances[q], rows[q], lanes[0][q], row);
    }
    for (int q = 0; q < queries; ++q) keep(PASS(found), first + q, y, distances[q], rows[q]);
}
#endif

// Gives each query K pairs of a row and a distance. The row is -1 where train has too few.
KERNEL void join_slices(IN(Chunk, query), IN(Chunk, train), int slices, int wanted, IN(int2, found),
                        OUT(float2, nearest), OUT(int, unmatched)) {
    PLACE(COUNT(query), 1);
    const int slice = slice_length(COUNT(train), slices);
    float distances[K];
    int rows[K];
    clear(distances, rows);
#pragma unroll 8
    for (int i = 0; i < (COUNT(train) + slice - 1) / slice * K; ++i) {
        const int2 pair = AT(found, i, x);
        offer(distances, rows, as_float(pair.y), pair.x);
    }
    UNROLL
    for (int i = 0; i < K; ++i) {
        AT(nearest, i, x) = (float2)(rows[i], HAMMING ? distances[i] : sqrt(distances[i]));
        if (rows[i] < 0 && i < min(wanted, COUNT(train))) APPEND(unmatched);
    }
}

// Lowe's test. `ratio` is the sum of three floats, which holds any double.
INLINE bool stands_out(float nearest, float second, float3 ratio) {
#if DOUBLES
    return nearest < ((double)ratio.x + ratio.y + ratio.z) * second;
#else
    return fma(ratio.x, second, -nearest) + ratio.y * second > 0x1p-44f * nearest;
#endif
}

// How many of a query's nearest rows are matches. A negative ratio stands for none.
INLINE int matches_of(int query, IN(float2, there), IN(float2, back), int k, float3 ratio, int cross_check) {
    const float2 first = AT(there, 0, query), second = AT(there, min(1, K - 1), query);
    if (first.x < 0 || (ratio.x >= 0 && second.x >= 0 && !stands_out(first.y, second.y, ratio))) return 0;
    if (cross_check && AT(back, 0, (int)first.x).x != query) return 0;
    int count = 1;
    while (count < k && AT(there, count, query).x >= 0) ++count;
    return count;
}

KERNEL void list_matches(IN(Chunk, query), IN(float2, there), IN(float2, back), int k, float high,
                         float middle, float low, int cross_check, OUT(float4, matches), local int* parts) {
    const float3 ratio = (float3)(high, middle, low);
    const int queries = COUNT(query);
    int next = 0;
    FOR_OWN_STRETCH(row, queries) next += matches_of(row, PASS(there), PASS(back), k, ratio, cross_check);
    next = count_before(parts, next);
    FOR_OWN_STRETCH(row, queries) {
        const int count = matches_of(row, PASS(there), PASS(back), k, ratio, cross_check);
        for (int i = 0; i < count; ++i, ++next) AT(matches, 0, next) = (float4)(row, AT(there, i, row), 0);
    }
    if (IS_LAST_ITEM) SET_COUNT(matches, next);
}
