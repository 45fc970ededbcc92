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

// Neighbouring work-items hold different queries, and read the same rows of their slice together.
kernel void search_slices(IN(Chunk, query), int2 counts, IN(Chunk, train), int slice, OUT(int2, found)) {
    PLACE(counts.x, (counts.y + slice - 1) / slice);
    Chunk own[CHUNKS];
    for (int i = 0; i < CHUNKS; ++i) own[i] = AT(query, i, x);
    float distances[K];
    int rows[K];
    clear(distances, rows);
    for (int row = y * slice; row < min(y * slice + slice, counts.y); ++row) {
        Distance sum = 0;
#pragma unroll 32
        for (int i = 0; i < CHUNKS; ++i) {
            const Chunk a = own[i], b = AT(train, i, row);
            sum += APART(a, b);
        }
        offer(distances, rows, sum, row);
    }
    UNROLL
    for (int i = 0; i < K; ++i) AT(found, x, y * K + i) = (int2)(rows[i], as_int(distances[i]));
}

kernel void join_slices(IN(int2, found), int2 size, OUT(float2, nearest)) {
    PLACE(size.x, 1);
    float distances[K];
    int rows[K];
    clear(distances, rows);
    for (int i = 0; i < size.y; ++i) offer(distances, rows, as_float(AT(found, x, i).y), AT(found, x, i).x);
    UNROLL
    for (int i = 0; i < K; ++i)
        nearest[x * K + i] = (float2)(rows[i], HAMMING ? distances[i] : sqrt(distances[i]));
}
