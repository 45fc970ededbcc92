// Lays a frame of 4:2:0 out in one pass over its pixels. `chroma` has both colours for each pixel, of which
// only the first in each block of four is kept. `size` is the frame's.

// `ROW_OF_PLANE` points at a row of one of chroma's planes. In one array, two such rows share a row.
#if IS_APART
#define RESULTS(type) OUT(type, dst), OUT(uchar, u), OUT(uchar, v)
#define ROW_OF_PLANE(plane, y) (plane == 0 ? SPAN(u, 0, y, size.x / 2) : SPAN(v, 0, y, size.x / 2))
#else
#define RESULTS(type) OUT(type, dst)
#define HALF_ROW(row) ((global uchar*)SPAN(dst, 0, size.y + (row) / 2, 1) + (row) % 2 * (size.x / 2))
#define ROW_OF_PLANE(plane, y) HALF_ROW(plane*(size.y / 2) + y)
#endif

#if IN_RUNS
// A work-item takes two rows of 8 pixels. Whole words may end in a row's padding.
KERNEL void lay_out_420(FUSED(luma), FUSED(chroma), int2 size, int pairs, RESULTS(uint2)) {
    PLACE((size.x + 7) / 8, size.y / 2);
    uint rows[2][2], colours[4];
    LOAD_RUN(luma, 8 * x, 2 * y, rows[0]);
    LOAD_RUN(luma, 8 * x, 2 * y + 1, rows[1]);
    LOAD_RUN(chroma, 8 * x, 2 * y, colours);
    const uchar8 kept = (uchar8)(as_uchar4(colours[0]).lo, as_uchar4(colours[1]).lo, as_uchar4(colours[2]).lo,
                                 as_uchar4(colours[3]).lo);
    AT(dst, x, 2 * y) = (uint2)(rows[0][0], rows[0][1]);
    AT(dst, x, 2 * y + 1) = (uint2)(rows[1][0], rows[1][1]);
    if (IS_INTERLEAVED) {
        AT(dst, x, size.y + y) = as_uint2(kept);
        return;
    }
    UNROLL
    for (int plane = 0; plane < 2; ++plane) {
        const uchar4 four = plane == 0 ? kept.even : kept.odd;
        global uchar* samples = ROW_OF_PLANE(plane, y) + 4 * x;
        if (IS_APART || size.x % 8 == 0)
            *(global uchar4*)samples = four;
        else
            for (int i = 0; i < min(4, size.x / 2 - 4 * x); ++i) samples[i] = as_uint(four) >> 8 * i;
    }
}
#else
#define CHUNK 1024

// A work-item takes so many `pairs` of rows.
KERNEL void lay_out_420(FUSED(luma), FUSED(chroma), int2 size, int pairs, RESULTS(uchar)) {
    uchar lines[4][CHUNK] __attribute__((aligned(64)));
    for (int y = get_global_id(0) * pairs, end = min(y + pairs, size.y / 2); y < end; ++y) {
        for (int left = 0, count; count = min(CHUNK, size.x - left), count > 0; left += CHUNK) {
            for (int x = 0; x < count; ++x) {
                uchar colours[2];
                LOAD(luma, left + x, 2 * y, lines[0] + x);
                LOAD(chroma, left + x, 2 * y, colours);
                lines[2][x] = colours[0], lines[3][x] = colours[1];
            }
            for (int x = 0; x < count; ++x) LOAD(luma, left + x, 2 * y + 1, lines[1] + x);
            for (int i = 0; i < 2; ++i) {
                global uchar* row = SPAN(dst, left, 2 * y + i, count);
                for (int x = 0; x < count; ++x) row[x] = lines[i][x];
            }
            const ushort *first = (const ushort*)lines[2], *second = (const ushort*)lines[3];
            if (IS_INTERLEAVED) {
                global ushort* row = (global ushort*)SPAN(dst, left, size.y + y, count);
                for (int x = 0; x < count / 2; ++x) row[x] = (first[x] & UCHAR_MAX) | second[x] << 8;
                continue;
            }
            for (int plane = 0; plane < 2; ++plane) {
                global uchar* row = ROW_OF_PLANE(plane, y) + left / 2;
                for (int x = 0; x < count / 2; ++x) row[x] = (plane == 0 ? first : second)[x];
            }
        }
    }
}
#endif
