// Loads and stores of a tile a pixel at a time. Neighbouring work-items take neighbours in memory.

// The line and the index in it of the tile's ith pixel. Down the columns, the line may be one too many.
INLINE int2 pixel_of(Tile tile, int i, int count) {
    if (!ALONG_ROWS) return (int2)(i & (1 << tile.shift) - 1, i >> tile.shift);
    const int line = tile.shift == 0 ? 0 : (uint)i / count;
    return (int2)(line, i - line * count);
}

INLINE int2 place_in_image(Tile tile, int2 pixel) {
    const int2 place = (int2)(tile.first_line + pixel.x, tile.start + pixel.y);
    return ALONG_ROWS ? place.yx : place;
}

// The loads that a work-item has under way together. Half as many stores are, which look their places up.
#define AT_ONCE (IS_SERIAL ? 2 : 8)

INLINE void load_tile(FUSED(src), Tile tile) {
    const int count = tile.in_count << tile.shift;
    for (int first = WORKER; first < count; first += AT_ONCE * WORKERS) {
        int2 pixels[AT_ONCE];
        Scalar samples[AT_ONCE][2] = {{0}};
        UNROLL
        for (int n = 0; n < AT_ONCE; ++n) {
            pixels[n] = pixel_of(tile, min(first + n * WORKERS, count - 1), tile.in_count);
            // A line past the last repeats that one, and is never stored.
            const int2 place = place_in_image(tile, (int2)(min(pixels[n].x, tile.lines - 1), pixels[n].y));
            if (is_edge(IN_LAYOUT, tile, place.x)) {
                load_edge(PASS_FUSED(src), tile, place.x, place.y, samples[n]);
            } else {
                load_inner(PASS_FUSED(src), place.x, place.y, samples[n]);
            }
        }
        UNROLL
        for (int i = 0; i < AT_ONCE * IN_CHANNELS; ++i) {
            const int n = i / IN_CHANNELS, c = i % IN_CHANNELS;
            if (first + n * WORKERS < count)
                put_sample(tile, pixels[n].x, IN_CHANNELS * pixels[n].y + c, samples[n][c]);
        }
    }
}

INLINE void store_tile(FUSED(dst), Tile tile) {
    const int count = tile.out_count << tile.shift;
    for (int first = WORKER; first < count; first += AT_ONCE / 2 * WORKERS) {
        int2 pixels[AT_ONCE / 2];
        Scalar samples[AT_ONCE / 2][2];
        UNROLL
        for (int n = 0; n < AT_ONCE / 2; ++n) {
            pixels[n] = pixel_of(tile, min(first + n * WORKERS, count - 1), tile.out_count);
            UNROLL
            for (int c = 0; c < OUT_CHANNELS; ++c)
                samples[n][c] = take_sample(tile, pixels[n].x, OUT_CHANNELS * pixels[n].y + c);
        }
        UNROLL
        for (int n = 0; n < AT_ONCE / 2; ++n) {
            if (first + n * WORKERS >= count || pixels[n].x >= tile.lines) continue;
            const int2 place = place_in_image(tile, pixels[n]);
            if (is_edge(OUT_LAYOUT, tile, place.x)) {
                store_edge(PASS_FUSED(dst), tile, place.x, place.y, samples[n]);
            } else {
                store_inner(PASS_FUSED(dst), tile, place.x, place.y, samples[n]);
            }
        }
    }
}

// A row of a complex table that has a column for each line of the image.
INLINE Complex entries_for(IN(Factor, table), Tile tile, int line, int row) {
    const Factor entry = AT(table, tile.first_line + min(line, tile.lines - 1), row);
    return complex_of(entry.x, entry.y);
}
