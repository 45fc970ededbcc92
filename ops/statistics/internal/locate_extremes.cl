// The extremes and their places, in one pass. A row is cut into pieces of PIECE pixels. The pass keeps only
// the first piece that holds each extreme, and those two are then searched.
#if IS_FLOAT
// Floats are compared as integers, whose extremes a CPU finds in vectors. Adding 0 makes the zeros alike.
typedef int Key;
#define KEY(sample) (as_int(sample + 0.0f) ^ (as_int(sample + 0.0f) >> 31 & INT_MAX))
#define LEAST_KEY INT_MIN
#define GREATEST_KEY INT_MAX
#else
typedef Sample Key;
#define KEY(sample) (sample)
#define LEAST_KEY (Key)(LOWEST)
#define GREATEST_KEY (Key)(HIGHEST)
#endif

// The least key and its piece, and then the greatest and its piece.
typedef int4 Found;
#define NO_PIECE INT_MAX
#define NOTHING (Found)(GREATEST_KEY, NO_PIECE, LEAST_KEY, NO_PIECE)

INLINE Found combined(Found a, Found b) {
    const bool is_less = b.x < a.x || (b.x == a.x && b.y < a.y),
               is_greater = b.z > a.z || (b.z == a.z && b.w < a.w);
    return (Found)(is_less ? b.xy : a.xy, is_greater ? b.zw : a.zw);
}

INLINE Found of_the_group(Found own, local Found* shared) {
    const int lane = get_local_id(0);
    shared[lane] = own;
    for (int count = get_local_size(0); count > 1; count -= count / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < count / 2) shared[lane] = combined(shared[lane], shared[lane + (count + 1) / 2]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared[0];
}

INLINE bool counts(Sample sample, uchar mask) {
    return (!HAS_MASK | mask != 0) & sample == sample;
}

INLINE void take(Sample sample, bool does_count, Key* low, Key* high) {
    const Key key = KEY(sample), for_low = does_count ? key : GREATEST_KEY,
              for_high = does_count ? key : LEAST_KEY;
    *low = for_low < *low ? for_low : *low;
    *high = for_high > *high ? for_high : *high;
}

INLINE int2 start_of(uint piece, int width) {
    const uint across = (width - 1) / PIECE + 1;
    return (int2)(piece % across * PIECE, piece / across);
}

INLINE Found of_a_piece(FUSED(src), FUSED(mask), int width, int piece) {
    const int2 start = start_of(piece, width);
    const int count = min(PIECE, width - start.x);
    Key low = GREATEST_KEY, high = LEAST_KEY;
#if IN_RUNS
    union {
        uint words[PIECE * sizeof(Sample) / 4];
        Sample samples[PIECE];
    } run;
    union {
        uint words[PIECE / 4];
        uchar samples[PIECE];
    } marks;
    LOAD_RUN(src, start.x, start.y, run.words);
    LOAD_RUN(mask, start.x, start.y, marks.words);
    UNROLL
    for (int i = 0; i < PIECE; ++i)
        take(run.samples[i], i < count && counts(run.samples[i], marks.samples[i]), &low, &high);
#else
    for (int i = 0; i < count; ++i) {
        Sample sample;
        uchar mark;
        LOAD(src, start.x + i, start.y, &sample);
        LOAD(mask, start.x + i, start.y, &mark);
        take(sample, counts(sample, mark), &low, &high);
    }
#endif
    return low <= high ? (Found)(low, piece, high, piece) : NOTHING;
}

// Each work-group takes `each` of the pieces.
KERNEL void find_extremes(FUSED(src), FUSED(mask), int width, int pieces, int each, OUT(Found, parts),
                          local Found* shared) {
    const int first = get_group_id(0) * each, end = min(first + each, pieces);
    Found own = NOTHING;
    for (int piece = first + get_local_id(0); piece < end; piece += get_local_size(0))
        own = combined(own, of_a_piece(PASS_FUSED(src), PASS_FUSED(mask), width, piece));
    own = of_the_group(own, shared);
    if (get_local_id(0) == 0) AT(parts, get_group_id(0), 0) = own;
}

// `extreme` stays as it is if there is no piece.
INLINE int2 place_in(FUSED(src), FUSED(mask), int width, int key, int piece, Sample* extreme) {
    if (piece == NO_PIECE) return -1;
    int2 place = start_of(piece, width);
    for (; place.x < width; ++place.x) {
        uchar mark;
        LOAD(src, place.x, place.y, extreme);
        LOAD(mask, place.x, place.y, &mark);
        if (counts(*extreme, mark) && KEY(*extreme) == key) break;
    }
    return place;
}

KERNEL void locate_extremes(FUSED(src), FUSED(mask), int width, IN(Found, parts), int count,
                            OUT(Sample, minimum), OUT(Sample, maximum), OUT(int2, min_loc),
                            OUT(int2, max_loc), local Found* shared) {
    Found own = NOTHING;
    for (int i = get_local_id(0); i < count; i += get_local_size(0)) own = combined(own, AT(parts, i, 0));
    own = of_the_group(own, shared);
    for (int i = get_local_id(0); i < 2; i += get_local_size(0)) {
        Sample extreme = i == 0 ? HIGHEST : LOWEST;
        const int2 sought = i == 0 ? own.xy : own.zw,
                   place = place_in(PASS_FUSED(src), PASS_FUSED(mask), width, sought.x, sought.y, &extreme);
        if (i == 0) AT(minimum, 0, 0) = extreme, AT(min_loc, 0, 0) = place;
        if (i == 1) AT(maximum, 0, 0) = extreme, AT(max_loc, 0, 0) = place;
    }
}
