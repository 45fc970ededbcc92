// What a library's whole kernels are written in. cloom writes each entry point, which finds the arrays of one
// image of the batch and calls the function that is marked KERNEL.

#undef INLINE
#undef UNROLL
#ifdef __NO_INLINE__
// Oclgrind cannot run the marks that inlining leaves for a restricted pointer.
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define KERNEL INLINE
#define OUT_OF_LINE static __attribute__((noinline))
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define SQUARE(v) ((v) * (v))

typedef struct {
    // The bytes from one row to the next, which are a multiple of 16, and the rows that there is room for.
    int pitch, rows;
    // For a list that is being computed, the rows that it has or would need.
    global int* count;
    bool is_counted;
#ifdef CHECKED
    int row_bytes, argument;
    global int* fault;
#endif
} Extent;

// `layout` is the pitch, the rows, the bytes from one image to the next, and the index of the first count.
INLINE Extent extent_of(int4 layout, global int* counts, int image) {
    Extent extent;
    extent.pitch = layout.x;
    extent.rows = layout.y;
    extent.count = counts + max(layout.w, 0) + (layout.w >= 0 && layout.z > 0 ? image : 0);
    extent.is_counted = layout.w >= 0;
    return extent;
}

#ifdef CHECKED
INLINE Extent watched(Extent extent, int row_bytes, int argument, global int* fault) {
    extent.row_bytes = row_bytes;
    extent.argument = argument;
    extent.fault = fault;
    return extent;
}
#endif

// The index of the first of `count` elements. The last may run on into its row's padding.
INLINE int index_in(Extent extent, int x, int y, int count, int size) {
#ifdef CHECKED
    if (x < 0 || x > (extent.row_bytes + size - 1) / size - count || (uint)y >= extent.rows) {
        report(extent.fault, extent.argument, 2, x, y);
        return 0;
    }
#endif
    return y * (int)((uint)extent.pitch / size) + x;
}

#define IN(type, name) global const type* restrict name, Extent name##_extent
#define OUT(type, name) global type *name, Extent name##_extent
#define PASS(name) name, name##_extent
#define AT(name, x, y) name[index_in(name##_extent, x, y, 1, sizeof *name)]
// A pointer to `count` elements of a row.
#define SPAN(name, x, y, count) (name + index_in(name##_extent, x, y, count, sizeof *name))

// An array that point steps may fuse into is read or written a whole pixel at a time, each of its samples in
// `pixel`. `name` must be the one that it was declared with. A kernel stores each pixel exactly once.
#define FUSED(name) const KernelArguments *name##_arguments, int name##_index
#define LOAD(name, x, y, pixel) load_##name(name##_arguments, name##_index, x, y, pixel)
// The same for a run of pixels, whose x is a multiple of its length. It starts inside the row, and past the
// row's end it holds anything. It is loaded as it would lie in memory, so that nothing waits for it until
// `words` is read.
#define LOAD_RUN(name, x, y, words) load_run_##name(name##_arguments, name##_index, x, y, words)
#define STORE_RUN(name, x, y, samples) store_run_##name(name##_arguments, name##_index, x, y, samples)
// Asks a CPU's cache for the memory that `LOAD` or `STORE` will use for a pixel, which may lie outside.
#define PREFETCH(name, x, y) prefetch_##name(name##_arguments, x, y)
#define PASS_FUSED(name) name##_arguments, name##_index
// In bands, the kernel runs once for each slice of the result's rows, and may skip the rows that are not due.
#ifdef BANDED
#define IS_DUE(name, first, end) ((first) < name##_arguments->slice.y && (end) > name##_arguments->slice.x)
#else
#define IS_DUE(name, first, end) true
#endif
#define STORE(name, x, y, pixel) \
    (IS_DUE(name, y, (y) + 1) ? store_##name(name##_arguments, name##_index, x, y, pixel) : (void)0)

// A workspace is memory that a work-group has to itself while it works on a tile. `SYNC` lets each of its
// work-items see what the others have written there.
#if WORKSPACE_IS_LOCAL
#define SHARED local
#define WORKSPACE(name) local uchar* name
#define OWN_WORKSPACE(name) name
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define FOR_OWN_TILES(tile, count) \
    for (int tile = get_global_id(1) * get_num_groups(0) + get_group_id(0); tile < (count); tile = (count))
#else
#define SHARED global
#define WORKSPACE(name) OUT(uchar, name)
#define OWN_WORKSPACE(name) SPAN(name, 0, get_group_id(0), 1)
#define SYNC barrier(CLK_GLOBAL_MEM_FENCE)
#define FOR_OWN_TILES(tile, count) for (int tile = get_group_id(0); tile < (count); tile += get_num_groups(0))
#endif

// A kernel that fills a list writes the rows that it has room for, and counts them all. If they are too many,
// everything runs again with more room, so later kernels need only stay within the rows that there are.
#define ROOM(name) name##_extent.rows
#define COUNT(name) (name##_extent.is_counted ? min(*name##_extent.count, ROOM(name)) : ROOM(name))
// The same of the image so many before this one in the batch.
#define EARLIER_COUNT(name, back) \
    (name##_extent.is_counted ? min(name##_extent.count[-(back)], ROOM(name)) : ROOM(name))
#define SET_COUNT(name, number) (name##_extent.is_counted ? * name##_extent.count = (number) : 0)
// Counts one row more, and gives its index.
#define APPEND(name) atomic_inc(name##_extent.count)

// Declares x and y, and ends a work-item that lies outside.
#define PLACE(columns, rows)                              \
    const int x = get_global_id(0), y = get_global_id(1); \
    if (x >= (columns) || y >= (rows)) return
