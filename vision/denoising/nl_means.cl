// A work-item averages ROWS rows of LANES pixels. The planes have a border, and room for whole tiles.
#define ROWS 8
#if LANES == 1
#define Lanes int
#define READ(plane, x, y) (int)AT(plane, x, y)
#define SPREAD(lanes, array) array[0] = lanes
#define GATHER(table, i) AT(table, i, 0)
#else
#define Lanes int8
#define READ(plane, x, y) convert_int8(vload8(0, SPAN(plane, x, y, 8)))
#define SPREAD(lanes, array) vstore8(lanes, 0, array)
#define GATHER(table, i)                                                                   \
    (int8)(AT(table, i.s0, 0), AT(table, i.s1, 0), AT(table, i.s2, 0), AT(table, i.s3, 0), \
           AT(table, i.s4, 0), AT(table, i.s5, 0), AT(table, i.s6, 0), AT(table, i.s7, 0))
#endif
#if PATCH <= 9
#define UNROLL_PATCH UNROLL
#else
#define UNROLL_PATCH
#endif

// `weights` is by a patch's squared distance less its last `shift` bits, and ends with a 0.
KERNEL void average(IN(uchar, first), IN(uchar, second), int2 size, int reach, IN(int, weights), int last,
                    int shift, OUT(uchar, result)) {
    PLACE((size.x + LANES - 1) / LANES, (size.y + ROWS - 1) / ROWS);
    const int left = x * LANES + reach, top = y * ROWS + reach;
    Lanes totals[ROWS] = {0}, sums[PLANES][ROWS] = {0};
    for (int v = top - reach; v <= top + reach; ++v) {
        for (int u = left - reach; u <= left + reach; ++u) {
            // Each row's distance, with those of the rows above.
            Lanes running[ROWS + PATCH];
            running[0] = 0;
            UNROLL_PATCH
            for (int row = 0; row < ROWS + PATCH - 1; ++row) {
                Lanes sum = running[row];
                UNROLL_PATCH
                for (int i = 0; i < PATCH; ++i) {
                    sum += SQUARE(READ(first, left + i, top + row) - READ(first, u + i, v + row));
                    if (PLANES == 2)
                        sum += SQUARE(READ(second, left + i, top + row) - READ(second, u + i, v + row));
                }
                running[row + 1] = sum;
            }
            UNROLL
            for (int row = 0; row < ROWS; ++row) {
                const Lanes entry = min((running[row + PATCH] - running[row]) >> shift, (Lanes)last),
                            weight = GATHER(weights, entry);
                totals[row] += weight;
                sums[0][row] += weight * READ(first, u + PATCH / 2, v + row + PATCH / 2);
                if (PLANES == 2)
                    sums[PLANES - 1][row] += weight * READ(second, u + PATCH / 2, v + row + PATCH / 2);
            }
        }
    }
    UNROLL
    for (int i = 0; i < PLANES * ROWS; ++i) {
        int total[LANES], sum[LANES];
        SPREAD(totals[i % ROWS], total);
        SPREAD(sums[i / ROWS][i % ROWS], sum);
        for (int lane = 0; lane < min(LANES, size.x - x * LANES) && y * ROWS + i % ROWS < size.y; ++lane)
            AT(result, (x * LANES + lane) * PLANES + i / ROWS, y * ROWS + i % ROWS) =
                ((uint)sum[lane] + total[lane] / 2) / total[lane];
    }
}
