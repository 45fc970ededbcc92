#pragma OPENCL FP_CONTRACT OFF

// An image is a pointer and the bytes in a row, which are a multiple of 16.
#define IN(type, name) global const type* restrict name, int name##_pitch
#define OUT(type, name) global type *name, int name##_pitch
#define AT(name, x, y) name[(y) * (int)((uint)name##_pitch / sizeof(*name)) + (x)]
#define PASS(name) name, name##_pitch

// Declares x and y, and ends a work-item that lies outside.
#define PLACE(columns, rows)                              \
    const int x = get_global_id(0), y = get_global_id(1); \
    if (x >= (columns) || y >= (rows)) return

#define UNROLL _Pragma("unroll")
#define INLINE static inline
#define SQUARE(v) ((v) * (v))
