// Each of several attempts has its own k centres, and is a row of the grid. A sample has DEPTH numbers.
// `shape` has the samples in a row of the data, and its rows.
#define SAMPLE(index) SPAN(data, (index) % shape.x * DEPTH, (index) / shape.x, DEPTH)
#define CENTRE(attempt, index) SPAN(centres, 0, (attempt) * k + (index), DEPTH)
#define OWN(i, count) for (int i = get_local_id(0); i < (count); i += get_local_size(0))

INLINE float squared_distance(global const float* a, global const float* b) {
    float sum = 0;
    for (int i = 0; i < DEPTH; ++i) sum += SQUARE(a[i] - b[i]);
    return sum;
}

// The sum over the earlier work-items of the group, and over them all.
INLINE float2 sums_of(local float* parts, float own) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    parts[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    float2 sums = 0;
    for (int i = 0; i < get_local_size(0); ++i)
        sums += (float2)(i < get_local_id(0) ? parts[i] : 0, parts[i]);
    return sums;
}

INLINE uint scrambled(uint bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

// The pool has one sample from each of `pool` equal parts of the data.
INLINE int pooled(int i, int pool, int count, uint key) {
    const int each = count / pool;
    return i * each + min(i, count % pool) + scrambled(key + i) % (each + (i < count % pool));
}

// Greedy k-means++ on a pool of samples. Each centre is the best of a few, drawn by their squared distances
// from the centres so far.
KERNEL void seed_centres(IN(float, data), int2 shape, int k, int pool, int seed, OUT(float, nearest),
                         OUT(int, drawn), OUT(float, centres), local float* parts) {
    const int attempt = get_global_id(1), count = shape.x * shape.y;
    const uint key = scrambled(scrambled(seed) + attempt);
    FOR_OWN_STRETCH(i, pool) AT(nearest, i, attempt) = 0x1p100f;
    for (int centre = 0; centre < k; ++centre) {
        float own = 0, least = INFINITY;
        FOR_OWN_STRETCH(i, pool) own += AT(nearest, i, attempt);
        const float2 sums = sums_of(parts, own);
        int best = 0;
        for (int trial = 0; trial < TRIALS; ++trial) {
            float left = (scrambled(~key + centre * TRIALS + trial) >> 8) * 0x1p-24f * sums.y - sums.x;
            int last = -1;
            FOR_OWN_STRETCH(i, pool) {
                if (left >= 0) last = i;
                left -= AT(nearest, i, attempt);
            }
            atomic_max(&AT(drawn, centre * TRIALS + trial, attempt), last);
            barrier(CLK_GLOBAL_MEM_FENCE);
            const int candidate = pooled(AT(drawn, centre * TRIALS + trial, attempt), pool, count, key);
            own = 0;
            FOR_OWN_STRETCH(i, pool) {
                const int sample = pooled(i, pool, count, key);
                own += min(AT(nearest, i, attempt), squared_distance(SAMPLE(sample), SAMPLE(candidate)));
            }
            const float cost = sums_of(parts, own).y;
            best = cost < least ? candidate : best;
            least = min(least, cost);
        }
        FOR_OWN_STRETCH(i, pool) {
            const int sample = pooled(i, pool, count, key);
            AT(nearest, i, attempt) =
                min(AT(nearest, i, attempt), squared_distance(SAMPLE(sample), SAMPLE(best)));
        }
        OWN(i, DEPTH) CENTRE(attempt, centre)[i] = SAMPLE(best)[i];
    }
}

INLINE int nearest_centre(global const float* sample, IN(float, centres), int k, int attempt, float* least) {
    int best = 0;
    *least = INFINITY;
    for (int i = 0; i < k; ++i) {
        const float distance = squared_distance(sample, CENTRE(attempt, i));
        best = distance < *least ? i : best;
        *least = min(*least, distance);
    }
    return best;
}

// For each centre, a part has the sums of its samples' offsets from it, their count, and their squared
// distances.
#define PART(attempt, chunk, centre) \
    SPAN(partial, (centre) * (DEPTH + 2), (attempt) * chunks + (chunk), DEPTH + 2)
// `moved` has a flag for each turn of each attempt.
#define HAS_SETTLED(attempt) (turn > 0 && !AT(moved, turn - 1, attempt))

KERNEL void add_up_clusters(IN(float, data), int2 shape, IN(float, centres), int k, int chunks, int turn,
                            IN(int, moved), OUT(float, partial)) {
    PLACE(chunks, ROOM(moved));
    if (HAS_SETTLED(y)) return;
    for (int i = 0; i < k * (DEPTH + 2); ++i) AT(partial, i, y * chunks + x) = 0;
    const int each = (shape.x * shape.y + chunks - 1) / chunks, end = min(each * (x + 1), shape.x * shape.y);
    for (int index = each * x, column = index % shape.x, row = index / shape.x; index < end; ++index) {
        global const float* sample = SPAN(data, column * DEPTH, row, DEPTH);
        float distance;
        const int centre = nearest_centre(sample, PASS(centres), k, y, &distance);
        global float* part = PART(y, x, centre);
        for (int i = 0; i < DEPTH; ++i) part[i] += sample[i] - CENTRE(y, centre)[i];
        part[DEPTH] += 1;
        part[DEPTH + 1] += distance;
        if (++column < shape.x) continue;
        column = 0;
        ++row;
    }
}

INLINE float total_of(IN(float, partial), int chunks, int attempt, int centre, int entry,
                      local float* parts) {
    float own = 0;
    OWN(chunk, chunks) own += PART(attempt, chunk, centre)[entry];
    return sums_of(parts, own).y;
}

// A work-group moves one centre to the mean of its samples, unless that is no farther than `epsilon`. It
// notes the cluster's cost, which is that around the old centre less what the move saves.
KERNEL void move_centres(IN(float, partial), int k, int chunks, int turn, float epsilon, OUT(float, centres),
                         OUT(float, costs), OUT(int, moved), local float* parts) {
    const int centre = get_group_id(0), attempt = get_global_id(1);
    const bool has_settled = HAS_SETTLED(attempt), writes = !has_settled && get_local_id(0) == 0;
    const float count = total_of(PASS(partial), chunks, attempt, centre, DEPTH, parts);
    const float cost = total_of(PASS(partial), chunks, attempt, centre, DEPTH + 1, parts);
    float way = 0;
    for (int i = 0; i < DEPTH; ++i) {
        const float step = total_of(PASS(partial), chunks, attempt, centre, i, parts) / fmax(count, 1.0f);
        if (writes) CENTRE(attempt, centre)[i] += step;
        way += SQUARE(step);
    }
    if (writes) AT(costs, centre, attempt) = cost - count * way;
    // A move that saves less than f32 can tell is only rounding.
    if (writes && way > SQUARE(epsilon) && count * way > 1e-7f * cost)
        atomic_or(&AT(moved, turn, attempt), 1);
}

KERNEL void choose_attempt(IN(float, costs), IN(float, centres), int k, OUT(float, chosen),
                           OUT(int, not_finite)) {
    PLACE(k, 1);
    int best = 0;
    float least = INFINITY;
    for (int attempt = 0; attempt < ROOM(costs); ++attempt) {
        float cost = 0;
        for (int i = 0; i < k; ++i) cost += AT(costs, i, attempt);
        best = cost < least ? attempt : best;
        least = fmin(least, cost);
    }
    if (!isfinite(least)) APPEND(not_finite);
    for (int i = 0; i < DEPTH; ++i) AT(chosen, i, x) = CENTRE(best, x)[i];
}

KERNEL void label_samples(IN(float, data), int2 shape, IN(float, centres), int k, OUT(int, labels),
                          OUT(float, distances)) {
    PLACE(shape.x, shape.y);
    float distance;
    AT(labels, x, y) = nearest_centre(SPAN(data, x * DEPTH, y, DEPTH), PASS(centres), k, 0, &distance);
    AT(distances, x, y) = distance;
}
