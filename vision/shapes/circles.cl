// Each edge pixel votes for the centres that lie along its gradient, either way.
KERNEL void vote_for_centres(IN(int2, edges), IN(short, dx), IN(short, dy), float cell, int2 radii,
                             int2 cells, OUT(int, votes)) {
    PLACE(COUNT(edges), 2);
    const int2 place = AT(edges, 0, x);
    const float2 gradient = (float2)(AT(dx, place.x, place.y), AT(dy, place.x, place.y));
    if (gradient.x == 0 && gradient.y == 0) return;
    const float2 step = gradient * ((2 * y - 1) / (cell * sqrt(SQUARE(gradient.x) + SQUARE(gradient.y))));
    const float2 start = convert_float2(place) / cell + 0.5f;
    for (int radius = radii.x; radius <= radii.y; ++radius) {
        const float2 centre = start + step * (float)radius;
        if (centre.x < 0 || centre.y < 0 || centre.x >= cells.x || centre.y >= cells.y) break;
        atomic_inc(&AT(votes, (int)centre.x, (int)centre.y));
    }
}

KERNEL void mark_centres(IN(int, votes), int2 cells, int threshold, OUT(uchar, marks)) {
    PLACE(cells.x, cells.y);
    const int own = AT(votes, x, y);
    AT(marks, x, y) = own > threshold && x > 0 && y > 0 && x + 1 < cells.x && y + 1 < cells.y &&
                      own > AT(votes, x - 1, y) && own >= AT(votes, x + 1, y) && own > AT(votes, x, y - 1) &&
                      own >= AT(votes, x, y + 1);
}

INLINE float2 centre_of_votes(IN(int, votes), int2 peak) {
    float3 sums = 0;
    for (int i = 0; i < 9; ++i) {
        const float count = AT(votes, peak.x + i % 3 - 1, peak.y + i / 3 - 1);
        sums += (float3)(i % 3 - 1, i / 3 - 1, 1) * count;
    }
    return convert_float2(peak) + sums.xy / sums.z;
}

// The first edge from `low` on that is not left of the column.
INLINE int first_from(IN(int2, edges), int low, int high, float column) {
    while (low < high) {
        const int middle = (low + high) / 2;
        if (AT(edges, 0, middle).x < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The radius and the edge pixels of the ring, BINS_IN_A_RING wide, that is fullest for its length.
INLINE float2 fullest_ring(local const int* counts, int bins, float least, float bin, int threshold) {
    float2 best = 0;
    for (int first = 0; first + BINS_IN_A_RING <= bins; ++first) {
        float count = 0, moment = 0;
        for (int i = first; i < first + BINS_IN_A_RING; ++i) {
            count += counts[i];
            moment += counts[i] * (i + 0.5f);
        }
        if (count <= threshold) continue;
        const float radius = least + bin * moment / count;
        if (count * best.x >= best.y * radius) best = (float2)(radius, count);
    }
    return best;
}

// A work-group counts the edge pixels at each distance from one centre.
KERNEL void find_radii(IN(int2, centres), IN(int, votes), float cell, IN(int2, edges), IN(int, ends),
                       int rows, int2 radii, int bins, float bin, int threshold, OUT(float4, circles),
                       local int* counts) {
    const int index = get_global_id(1);
    if (index == 0 && get_local_id(0) == 0) SET_COUNT(circles, COUNT(centres));
    const bool is_listed = index < COUNT(centres);
    for (int i = get_local_id(0); i < bins && is_listed; i += get_local_size(0)) counts[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const float2 centre = is_listed ? centre_of_votes(PASS(votes), AT(centres, 0, index)) * cell : 0;
    const int last = is_listed ? min((int)centre.y + radii.y, rows - 1) : -1;
    for (int y = max((int)centre.y - radii.y, 0) + get_local_id(0); y <= last; y += get_local_size(0)) {
        const int end = min(AT(ends, y, 0), COUNT(edges));
        for (int i = first_from(PASS(edges), y > 0 ? AT(ends, y - 1, 0) : 0, end, centre.x - radii.y);
             i < end && AT(edges, 0, i).x <= centre.x + radii.y; ++i) {
            const float past = sqrt(SQUARE(AT(edges, 0, i).x - centre.x) + SQUARE(y - centre.y)) - radii.x;
            if (past >= 0 && past <= radii.y - radii.x) atomic_inc(counts + min((int)(past / bin), bins - 1));
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_listed && get_local_id(0) == 0)
        AT(circles, 0, index) = (float4)(centre, fullest_ring(counts, bins, radii.x, bin, threshold));
}
