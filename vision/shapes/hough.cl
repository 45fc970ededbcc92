// `votes` has a row for each angle and a column for each distance. A direction is a cosine and a sine, over
// the step between distances.

INLINE int column_of(float2 point, float2 direction, int columns) {
    return convert_int_rte(point.x * direction.x + point.y * direction.y) + (columns - 1) / 2;
}

// Each group counts a share of the points for one angle: in local memory, if a row fits its ROOM.
kernel void vote(IN(int2, places), int count, IN(float2, directions), int2 cells, OUT(int, votes)) {
    const int angle = get_global_id(1), first = get_local_id(0), step = get_local_size(0);
#if ROOM
    local int row[ROOM];
    for (int i = first; i < cells.x; i += step) row[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    global int* const row = &AT(votes, 0, angle);
#endif
    for (int i = get_global_id(0); i < count; i += get_global_size(0))
        atomic_inc(row +
                   clamp(column_of(convert_float2(places[i]), directions[angle], cells.x), 0, cells.x - 1));
#if ROOM
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = first; i < cells.x; i += step) {
        if (row[i] != 0) atomic_add(&AT(votes, i, angle), row[i]);
    }
#endif
}

kernel void mark_peaks(IN(int, votes), int2 cells, int threshold, OUT(uchar, peaks)) {
    PLACE(cells.x, cells.y);
    const int own = AT(votes, x, y);
    AT(peaks, x, y) = own > threshold && (x == 0 || own > AT(votes, x - 1, y)) &&
                      (x == cells.x - 1 || own >= AT(votes, x + 1, y)) &&
                      (y == 0 || own > AT(votes, x, y - 1)) &&
                      (y == cells.y - 1 || own >= AT(votes, x, y + 1));
}

// Keys that sort by votes, most first, and then by cell.
kernel void key_peaks(IN(int2, places), int count, IN(int, votes), int2 cells, OUT(int2, keys)) {
    PLACE(count, 1);
    const int2 cell = places[x];
    keys[x] = (int2)(cell.y * cells.x + cell.x, -AT(votes, cell.x, cell.y));
}

// A line of pixels with one in each row of `bits`, which is the transposed picture for a line that is not
// steep.
typedef struct {
    int middle, rows, columns;
    float slope;
    bool is_steep;
} Line;

INLINE int across(Line line, int row) {
    return line.middle + convert_int_rte(line.slope * (row - line.rows / 2));
}

INLINE int2 pixel_of(Line line, int row) {
    return line.is_steep ? (int2)(across(line, row), row) : (int2)(row, across(line, row));
}

INLINE bool is_set(IN(uint, bits), Line line, int row) {
    const int column = across(line, row);
    return (uint)column < line.columns && (AT(bits, column / 32, row) >> column % 32 & 1) != 0;
}

// Walks each line that has enough votes. In the first pass, each segment claims its pixels, and the one with
// the most gets them. In the second, those that got over half of theirs are listed. So no two list the same
// line.
kernel void walk_lines(IN(uint, upright), IN(uint, transposed), int2 size, IN(float2, directions),
                       IN(int, votes), int2 cells, int threshold, int min_length, int max_gap, int lists,
                       OUT(uint, owners), OUT(int, count), OUT(int4, segments)) {
    PLACE(size.x + size.y + 2, cells.y);
    const float2 direction = directions[y];
    const bool is_steep = fabs(direction.x) > fabs(direction.y);
    const int2 sides = is_steep ? size : size.yx;
    const Line line = {x - sides.y / 2 - 1, sides.y, sides.x,
                       is_steep ? -direction.y / direction.x : -direction.x / direction.y, is_steep};
    const int cell = column_of(convert_float2(pixel_of(line, line.rows / 2)), direction, cells.x);
    if ((uint)cell >= cells.x || AT(votes, cell, y) < threshold) return;
    global const uint* const bits = is_steep ? upright : transposed;
    const int bits_pitch = is_steep ? upright_pitch : transposed_pitch;

    for (int row = 0, first = 0, last = 0, hits = 0; row <= line.rows; ++row) {
        if (row < line.rows && is_set(PASS(bits), line, row)) {
            if (hits++ == 0) first = row;
            last = row;
        }
        if (hits == 0 || (row - last <= max_gap && row < line.rows)) continue;
        // Two segments through one pixel differ in their angle.
        const uint rank = (uint)hits << 16 | y;
        int owned = 0;
        for (int i = first; i <= last && last - first >= min_length; ++i) {
            if (!is_set(PASS(bits), line, i)) continue;
            global uint* const owner = &AT(owners, pixel_of(line, i).x, pixel_of(line, i).y);
            if (lists)
                owned += *owner == rank;
            else
                atomic_max(owner, rank);
        }
        if (2 * owned > hits)
            segments[atomic_inc(count)] = (int4)(pixel_of(line, first), pixel_of(line, last));
        hits = 0;
    }
}
