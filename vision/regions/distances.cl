// First each pixel gets the distance to the nearest 0 in its column. Then each searches along its row.
#define NONE 0xffff
#define OWN_COLUMNS (16 * x + (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

// A bit for each 0 in 32 rows of a column. This kernel and the next take 16 columns at once.
KERNEL void mark_zeros(IN(uchar16, src), int2 size, OUT(uint16, zeros)) {
    PLACE((size.x + 15) / 16, (size.y + 31) / 32);
    uint16 word = 0;
    for (int i = 0; i < min(32, size.y - 32 * y); ++i)
        word |= as_uint16(convert_int16(AT(src, x, 32 * y + i) == (uchar)0)) & 1u << i;
    // What lies past the last column is padding.
    AT(zeros, x, y) = word & as_uint16(OWN_COLUMNS < size.x);
}

INLINE uint least_of(uint16 v) {
    const uint8 eight = min(v.lo, v.hi);
    const uint4 four = min(eight.lo, eight.hi);
    return min(min(four.x, four.y), min(four.z, four.w));
}

INLINE uint greatest_of(uint16 v) {
    return ~least_of(~v);
}

// For each column, the rows from the edge of a block to the nearest 0 in the blocks beyond it.
INLINE uint16 gap_beyond(IN(uint16, zeros), int x, int block, int step) {
    uint16 gap = NONE;
    for (int i = 0; (uint)(block += step) < ROOM(zeros) && greatest_of(gap) == NONE; ++i) {
        const uint16 word = AT(zeros, x, block);
        const uint16 within = step < 0 ? clz(word) : 31 - clz(word & -word);
        gap = min(gap, select(32 * i + within + 1, (uint16)NONE, word == 0));
    }
    return gap;
}

// `least` gets the least of each 16 distances.
KERNEL void measure_columns(IN(uint16, zeros), int2 size, OUT(ushort16, heights), OUT(ushort, least)) {
    PLACE((size.x + 15) / 16, (size.y + 31) / 32);
    const uint16 word = AT(zeros, x, y);
    const int rows = min(32, size.y - 32 * y);
    uint16 gap = gap_beyond(PASS(zeros), x, y, -1);
    for (int i = 0; i < rows; ++i) {
        gap &= (word >> i & 1) - 1;
        AT(heights, x, 32 * y + i) = convert_ushort16(gap);
        gap = min(gap + 1, (uint16)NONE);
    }
    gap = gap_beyond(PASS(zeros), x, y, 1);
    for (int i = rows - 1; i >= 0; --i) {
        gap = min(gap, convert_uint16(AT(heights, x, 32 * y + i)));
        AT(heights, x, 32 * y + i) = convert_ushort16(gap);
        AT(least, x, 32 * y + i) = least_of(gap);
        ++gap;
    }
}

// The squared distance or, in 65,536ths, the length of the shortest path of straight, diagonal and knight's
// steps.
#if IS_PRECISE
#define COST(dx, dy) ((dx) * (dx) + (dy) * (dy))
#define DISTANCE(cost) sqrt(convert_float16(cost))
#else
#define PATH(far, near)                                           \
    max(STRAIGHT*((far) - (near)) + (KNIGHT - STRAIGHT) * (near), \
        (KNIGHT - DIAGONAL) * ((far) - (near)) + DIAGONAL * (near))
#define COST(dx, dy) PATH(max(dx, dy), min(dx, dy))
#define DISTANCE(cost) (convert_float16(cost) * 0x1p-16f)
#endif

// A work-item takes 16 pixels. It goes outwards by blocks of 16 columns, and skips those that cannot be
// nearer.
KERNEL void measure_rows(IN(ushort, heights), IN(ushort, least), int2 size, OUT(float4, distances)) {
    const int blocks = (size.x + 15) / 16;
    PLACE(blocks, size.y);
    const int16 columns = min(OWN_COLUMNS, (int16)(size.x - 1));
    const uint16 own = convert_uint16(vload16(0, SPAN(heights, 16 * x, y, 16)));
    uint16 best = select(COST((uint16)0, own), (uint16)UINT_MAX, own == NONE);
    best = select(best, (uint16)0, OWN_COLUMNS >= size.x);
    uint worst = greatest_of(best);
    for (int i = 0; i <= 2 * max(x, blocks - 1 - x); ++i) {
        const int away = (i + 1) / 2, block = i % 2 == 0 ? x - away : x + away;
        const uint gap = max(16 * away - 15, 1);
        if (COST(gap, 0u) >= worst) break;
        if ((uint)block >= blocks) continue;
        const uint lowest = AT(least, block, y);
        if (lowest == NONE || COST(gap, lowest) >= worst) continue;
        for (int column = 16 * block; column < 16 * block + 16; ++column) {
            const uint height = AT(heights, column, y);
            if (height != NONE) best = min(best, COST(abs(columns - column), (uint16)height));
        }
        worst = greatest_of(best);
    }
    const float16 found = select(DISTANCE(best), (float16)(IS_PRECISE ? 0x1p64f : FLT_MAX), best == UINT_MAX);
    AT(distances, 4 * x, y) = found.s0123;
    if (16 * x + 4 < size.x) AT(distances, 4 * x + 1, y) = found.s4567;
    if (16 * x + 8 < size.x) AT(distances, 4 * x + 2, y) = found.s89ab;
    if (16 * x + 12 < size.x) AT(distances, 4 * x + 3, y) = found.scdef;
}

// The same on a CPU, where a work-item takes a row. The squared distances through each column are a parabola,
// and the row of `lowest` gets the columns of those that are the lowest somewhere, from left to right.
KERNEL void trace_envelopes(IN(ushort, heights), int2 size, OUT(ushort, lowest), OUT(float, distances)) {
    const int y = get_global_id(1);
    global const ushort* height = SPAN(heights, 0, y, size.x);
    global ushort* kept = SPAN(lowest, 0, y, size.x);
    global uint* squares = (global uint*)SPAN(distances, 0, y, size.x);
#define SQUARE_AT(x, column) COST((x) - (column), (int)height[column])
    int found = 0;
    while (found < size.x && height[found] == NONE) ++found;
    if (found == size.x) {
        for (int x = 0; x < size.x; ++x) AT(distances, x, y) = 0x1p64f;
        return;
    }
    // A 0 hides all that lies behind it, so each stretch between two of them is traced alone.
    for (int end = 0; end < size.x;) {
        if (height[end] == 0) {
            squares[end++] = 0;
            continue;
        }
        const int first = end;
        while (end < size.x && height[end] != 0) ++end;
        int count = 0;
        for (int x = max(first - 1, 0); x < min(end + 1, size.x); ++x) {
            if (height[x] == NONE) continue;
            for (; count >= 2; --count) {
                const int a = kept[count - 2], b = kept[count - 1];
                if ((long)(SQUARE_AT(0, b) - SQUARE_AT(0, a)) * (x - b) <
                    (long)(SQUARE_AT(0, x) - SQUARE_AT(0, b)) * (b - a))
                    break;
            }
            kept[count++] = x;
        }
        for (int x = first, i = 0; x < end; ++x) {
            while (i + 1 < count && SQUARE_AT(x, kept[i + 1]) <= SQUARE_AT(x, kept[i])) ++i;
            squares[x] = SQUARE_AT(x, kept[i]);
        }
    }
    for (int x = 0; x < size.x; ++x) squares[x] = as_uint(sqrt((float)squares[x]));
}
