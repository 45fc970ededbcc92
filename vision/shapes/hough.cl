// `votes` has a row for each angle and a column for each distance. A direction is a cosine and a sine, over
// the step between distances.

INLINE int column_of(float2 point, float2 direction, int columns) {
    return convert_int_rte(point.x * direction.x + point.y * direction.y) + (columns - 1) / 2;
}

// The same in scalars, with no call that would keep a CPU from working on several points at once.
INLINE int column_within(int x, int y, float2 direction, int columns) {
    const float whole = 0x1.8p23f, distance = x * direction.x + y * direction.y;
    return border_replicate(as_int(distance + whole) - as_int(whole) + (columns - 1) / 2, columns);
}

// Each group counts a share of the points for one angle: in local memory, if a row of votes fits there.
KERNEL void vote(IN(int2, places), IN(float2, directions), int2 cells, OUT(int, votes), local int* counts) {
    const int angle = get_global_id(1), first = get_local_id(0), step = get_local_size(0),
              count = COUNT(places);
    const float2 direction = AT(directions, angle, 0);
#if IN_LOCAL
    local int* const row = counts;
    for (int i = first; i < cells.x; i += step) row[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    global int* const row = SPAN(votes, 0, angle, cells.x);
#endif
#if IS_SERIAL
    // Alone, it needs no atomic additions, and works out the columns of many points in vectors.
    for (int start = 0; start < count; start += 256) {
        const int length = min(count - start, 256);
        int columns[256];
        for (int i = 0; i < length; ++i) {
            global const int* place = (global const int*)SPAN(places, 0, start + i, 1);
            columns[i] = column_within(place[0], place[1], direction, cells.x);
        }
        _Pragma("unroll 4") for (int i = 0; i < length; ++i)++ row[columns[i]];
    }
#else
    // Few points are not worth each group's own row of votes.
    const int items = clamp(count / 4096, 1, (int)get_num_groups(0)) * step;
    for (int i = get_global_id(0) < items ? get_global_id(0) : count; i < count; i += items)
        atomic_inc(row +
                   clamp(column_of(convert_float2(AT(places, 0, i)), direction, cells.x), 0, cells.x - 1));
#endif
#if IN_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = first; i < cells.x; i += step) {
        if (row[i] != 0) atomic_add(&AT(votes, i, angle), row[i]);
    }
#endif
}

KERNEL void mark_peaks(IN(int, votes), int2 cells, int threshold, OUT(uchar, peaks)) {
    PLACE(cells.x, cells.y);
    const int own = AT(votes, x, y);
    AT(peaks, x, y) = own > threshold && (x == 0 || own > AT(votes, x - 1, y)) &&
                      (x == cells.x - 1 || own >= AT(votes, x + 1, y)) &&
                      (y == 0 || own > AT(votes, x, y - 1)) &&
                      (y == cells.y - 1 || own >= AT(votes, x, y + 1));
}

// Keys that sort by votes, most first, and then by cell.
KERNEL void key_peaks(IN(int2, places), IN(int, votes), int2 cells, OUT(int2, keys)) {
    PLACE(COUNT(places), 1);
    if (x == 0) SET_COUNT(keys, COUNT(places));
    const int2 cell = AT(places, 0, x);
    AT(keys, 0, x) = (int2)(cell.y * cells.x + cell.x, -AT(votes, cell.x, cell.y));
}

// A line of pixels with one in each row of `bits`, which is the transposed picture for a line that is not
// steep.
typedef struct {
    int middle, rows, columns;
    float slope;
    bool is_steep;
} Line;

// The line's column, k rows after `row`. The sum rounds as convert_int_rte does, which is slower on a GPU.
INLINE int across(Line line, int row, int k) {
    const float whole = 0x1.8p23f;
    return as_int(line.slope * ((float)(row - line.rows / 2) + k) + whole) - as_int(whole) + line.middle;
}

INLINE int2 pixel_of(Line line, int row, int k) {
    const int2 pixel = {across(line, row, k), row + k};
    return line.is_steep ? pixel : pixel.yx;
}

// The line's pixels in 32 rows, from the top bit down; 0 past `last`. No load waits for another.
INLINE uint pixels_from(IN(uint, bits), Line line, int first, int last) {
    uint word = 0;
    UNROLL
    for (int k = 0; k < 32; ++k) {
        const uint column = across(line, first, k);
        const bool is_inside = (column < line.columns) & (k <= last - first);
        word |= (AT(bits, is_inside ? column / 32 : 0, is_inside ? first + k : 0) >> column % 32 & is_inside)
                << (31 - k);
    }
    return word;
}

// The top set bit, with those that follow it by gaps of at most `max_gap`.
INLINE uint first_cluster(uint word, int max_gap) {
    uint bridged = word;
    for (int left = min(max_gap, 31), step = 1; left > 0; left -= step, step *= 2)
        bridged |= bridged >> min(step, left);
    const uint gaps = ~bridged & UINT_MAX >> clz(word);
    return gaps == 0 ? word : word & ~(UINT_MAX >> clz(gaps));
}

INLINE void claim(IN(uint, bits), Line line, int first, int last, uint rank, OUT(uint, owners)) {
    for (int row = first; row <= last; row += 32) {
        const uint word = pixels_from(PASS(bits), line, row, last);
        UNROLL
        for (int k = 0; k < 32; ++k) {
            const int2 pixel = pixel_of(line, row, k);
            if (word >> (31 - k) & 1) atomic_max(&AT(owners, pixel.x, pixel.y), rank);
        }
    }
}

INLINE bool owns_most(IN(uint, bits), Line line, int first, int last, int hits, uint rank,
                      OUT(uint, owners)) {
    int owned = 0, seen = 0;
    for (int row = first; row <= last && 2 * owned <= hits && 2 * (seen - owned) < hits; row += 32) {
        const uint word = pixels_from(PASS(bits), line, row, last);
        seen += popcount(word);
        UNROLL
        for (int k = 0; k < 32; ++k) {
            const bool is_set = word >> (31 - k) & 1;
            const int2 pixel = is_set ? pixel_of(line, row, k) : 0;
            owned += is_set & (AT(owners, pixel.x, pixel.y) == rank);
        }
    }
    return 2 * owned > hits;
}

// Walks each line that has enough votes. In the first pass, each segment claims its pixels, and the one with
// the most gets them. In the second, those that got over half of theirs are listed. So no two list the same
// line.
KERNEL void walk_lines(IN(uint, upright), IN(uint, transposed), int2 size, IN(float2, directions),
                       IN(int, votes), int2 cells, int threshold, int min_length, int max_gap, int lists,
                       OUT(uint, owners), OUT(int4, segments)) {
    PLACE(size.x + size.y + 2, cells.y);
    const float2 direction = AT(directions, y, 0);
    const bool is_steep = fabs(direction.x) > fabs(direction.y);
    const int2 sides = is_steep ? size : size.yx;
    const Line line = {x - sides.y / 2 - 1, sides.y, sides.x,
                       is_steep ? -direction.y / direction.x : -direction.x / direction.y, is_steep};
    const int cell = column_of(convert_float2(pixel_of(line, line.rows / 2, 0)), direction, cells.x);
    if ((uint)cell >= cells.x || AT(votes, cell, y) < threshold) return;
    global const uint* const bits = is_steep ? upright : transposed;
    const Extent bits_extent = is_steep ? upright_extent : transposed_extent;

    for (int top = 0, first = 0, last = 0, hits = 0; top < line.rows + 32; top += 32) {
        // A pixel far past the end closes the last segment.
        const bool is_past = top >= line.rows;
        uint word = is_past ? 1 : pixels_from(PASS(bits), line, top, line.rows - 1);
        while (word != 0) {
            const int row = is_past ? INT_MAX : top + (int)clz(word);
            if (hits > 0 && row - last - 1 > max_gap) {
                // Two segments through one pixel differ in their angle.
                const uint rank = (uint)hits << 16 | y;
                const bool is_long = last - first >= min_length;
                if (is_long && !lists) claim(PASS(bits), line, first, last, rank, PASS(owners));
                if (is_long && lists && owns_most(PASS(bits), line, first, last, hits, rank, PASS(owners))) {
                    const int next = APPEND(segments);
                    if (next < ROOM(segments))
                        AT(segments, 0, next) = (int4)(pixel_of(line, first, 0), pixel_of(line, last, 0));
                }
                hits = 0;
            }
            const uint cluster = first_cluster(word, max_gap);
            if (hits == 0) first = row;
            hits += popcount(cluster);
            last = top + clz(cluster & -cluster);
            word ^= cluster;
        }
    }
}
