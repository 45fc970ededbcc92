// Loads and stores of one pixel. A transform of a real image works on the left half of its spectrum, which in
// memory may be packed, or be stored with its mirror image. In both, the edge columns follow rules of their
// own.

// As in passes.hpp.
#define LAYOUT_PLAIN 0
#define LAYOUT_FULL 1
#define LAYOUT_PACKED 2

// The columns from 1 up to this one are inner ones. Column 0 is an edge, and so is this one at an even width.
INLINE int end_of_inner(Tile tile) {
    return (tile.spectrum.x + 1) / 2;
}

INLINE void load_inner(FUSED(src), int x, int y, Scalar* pixel) {
    if (IN_LAYOUT == LAYOUT_PACKED) LOAD(src, 2 * x, y, pixel + 1);
    LOAD(src, IN_LAYOUT == LAYOUT_PACKED ? 2 * x - 1 : x, y, pixel);
}

// A packed edge column is a real column's spectrum, packed as a row's is. Its lower half mirrors its upper
// one.
INLINE void load_edge(FUSED(src), Tile tile, int x, int y, Scalar* pixel) {
    const int column = max(2 * x - 1, 0), k = min(y, tile.spectrum.y - y);
    LOAD(src, column, ALONG_ROWS ? y : max(2 * k - 1, 0), pixel);
    pixel[1] = 0;
    if (ALONG_ROWS || k == 0 || 2 * k == tile.spectrum.y) return;
    LOAD(src, column, 2 * k, pixel + 1);
    if (k != y) pixel[1] = -pixel[1];
}

INLINE void store_inner(FUSED(dst), Tile tile, int x, int y, Scalar* pixel) {
    STORE(dst, OUT_LAYOUT == LAYOUT_PACKED ? 2 * x - 1 : x, y, pixel);
    if (OUT_LAYOUT == LAYOUT_PACKED) STORE(dst, 2 * x, y, pixel + 1);
    if (OUT_LAYOUT != LAYOUT_FULL) return;
    // The frequency (x, y) of a real image is the conjugate of (-x, -y).
    Scalar mirrored[2] = {pixel[0], -pixel[1]};
    const int row = ALONG_ROWS || y == 0 ? y : tile.spectrum.y - y;
    STORE(dst, tile.spectrum.x - x, row, mirrored);
}

INLINE void store_edge(FUSED(dst), Tile tile, int x, int y, Scalar* pixel) {
    const int column = OUT_LAYOUT == LAYOUT_PACKED ? max(2 * x - 1, 0) : x;
    if (OUT_LAYOUT == LAYOUT_FULL || ALONG_ROWS) {
        STORE(dst, column, y, pixel);
        return;
    }
    if (2 * y <= tile.spectrum.y) STORE(dst, column, max(2 * y - 1, 0), pixel);
    if (y > 0 && 2 * y < tile.spectrum.y) STORE(dst, column, 2 * y, pixel + 1);
}

INLINE bool is_edge(int layout, Tile tile, int x) {
    return layout != LAYOUT_PLAIN && (x == 0 || x == end_of_inner(tile));
}
