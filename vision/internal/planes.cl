// For kernels whose work-items each take LANES pixels of a row: one on a GPU, and a vector on a CPU. An array
// holds planes of floats side by side, each of the size that the kernel calls `size`.

#if LANES == 1
typedef int Ints;
#define LANE_INDICES 0
#define AS_INTS as_int
#define AS_LANES as_float
#define TO_INTS convert_int
#define TO_LANES convert_float
#else
typedef VECTOR_OF(int, LANES) Ints;
constant int lane_indices[16]
    __attribute__((aligned(64))) = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#define LANE_INDICES (*(constant Ints*)lane_indices)
#define AS_INTS VECTOR_OF(as_int, LANES)
#define AS_LANES VECTOR_OF(as_float, LANES)
#define TO_INTS VECTOR_OF(convert_int, LANES)
#define TO_LANES VECTOR_OF(convert_float, LANES)
#endif

// Lanes at any address of a float.
typedef Lanes __attribute__((aligned(4))) LooseLanes;

// Declares x and y, for the first of the work-item's pixels.
#define PLACE_LANES(columns, rows)                                \
    const int x = get_global_id(0) * LANES, y = get_global_id(1); \
    if (x >= (columns) || y >= (rows)) return
#define COLUMNS (x + LANE_INDICES)

// Outside the plane, it reads the nearest pixel.
#define READ(name, plane, u, v) \
    lanes_in(SPAN(name, (plane) * size.x, border_replicate(v, size.y), size.x), u, size.x)
#define WRITE(name, plane, u, v, value) put_lanes(SPAN(name, (plane) * size.x, v, size.x), u, size.x, value)

// These stay out of line, since only the ends of a row need them.
OUT_OF_LINE void read_at_an_end(global const float* row, int x, int width, float* lanes) {
    for (int i = 0; i < LANES; ++i) lanes[i] = row[border_replicate(x + i, width)];
}

OUT_OF_LINE void write_at_an_end(global float* row, int x, int width, const float* lanes) {
    for (int i = x; i < width; ++i) row[i] = lanes[i - x];
}

INLINE Lanes lanes_in(global const float* row, int x, int width) {
    if (LANES == 1) return row[border_replicate(x, width)];
    if (x >= 0 && x <= width - LANES) return *(global const LooseLanes*)(row + x);
    Lanes lanes;
    read_at_an_end(row, x, width, (float*)&lanes);
    return lanes;
}

INLINE void put_lanes(global float* row, int x, int width, Lanes value) {
    if (LANES == 1 || x <= width - LANES) {
        *(global LooseLanes*)(row + x) = value;
    } else {
        const Lanes copy = value;
        write_at_an_end(row, x, width, (const float*)&copy);
    }
}

// PoCL's own fmin and fmax take the lanes one by one.
INLINE Lanes larger(Lanes a, Lanes b) {
    return a > b ? a : b;
}

INLINE Lanes smaller(Lanes a, Lanes b) {
    return a < b ? a : b;
}

INLINE Lanes kept_if(Ints condition, Lanes value) {
    return condition != 0 ? value : (Lanes)0;
}

// How many lanes hold true.
INLINE int count_of(Ints condition) {
#if LANES == 1
    return condition != 0;
#else
    int count = 0;
    UNROLL
    for (int i = 0; i < LANES; ++i) count -= condition[i];
    return count;
#endif
}

// The pixel between four, from one plane. Outside, it is the nearest.
INLINE float between(IN(float, src), int2 size, int plane, float u, float v) {
    u = u > 0 ? u < size.x - 1 ? u : size.x - 1 : 0;
    v = v > 0 ? v < size.y - 1 ? v : size.y - 1 : 0;
    const int left = u, top = v, right = min(left + 1, size.x - 1), bottom = min(top + 1, size.y - 1);
    global const float *upper = SPAN(src, plane * size.x, top, size.x),
                       *lower = SPAN(src, plane * size.x, bottom, size.x);
    const float a = upper[left] + (u - left) * (upper[right] - upper[left]),
                b = lower[left] + (u - left) * (lower[right] - lower[left]);
    return a + (v - top) * (b - a);
}
