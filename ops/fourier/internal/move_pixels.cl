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

INLINE void load_tile(FUSED(src), Tile tile) {
    FOR_SHARE(i, tile.in_count << tile.shift) {
        const int2 pixel = pixel_of(tile, i, tile.in_count), place = place_in_image(tile, pixel);
        Scalar samples[IN_CHANNELS] = {0};
        if (pixel.x < tile.lines) LOAD(src, place.x, place.y, samples);
        UNROLL
        for (int c = 0; c < IN_CHANNELS; ++c)
            put_sample(tile, pixel.x, IN_CHANNELS * pixel.y + c, samples[c]);
    }
}

INLINE void store_tile(FUSED(dst), Tile tile) {
    FOR_SHARE(i, tile.out_count << tile.shift) {
        const int2 pixel = pixel_of(tile, i, tile.out_count), place = place_in_image(tile, pixel);
        if (pixel.x >= tile.lines) continue;
        Scalar samples[OUT_CHANNELS];
        UNROLL
        for (int c = 0; c < OUT_CHANNELS; ++c)
            samples[c] = take_sample(tile, pixel.x, OUT_CHANNELS * pixel.y + c);
#if MIRRORS
        if (place.x > 0 && place.x < END_OF_MIRRORED(tile))
            store_mirrored(PASS_FUSED(dst), tile, place.x, place.y, samples[0], samples[1]);
#endif
        STORE(dst, place.x, place.y, samples);
    }
}

// A row of a complex table that has a column for each line of the image.
INLINE Complex entries_for(IN(Factor, table), Tile tile, int line, int row) {
    const Factor entry = AT(table, tile.first_line + min(line, tile.lines - 1), row);
    return complex_of(entry.x, entry.y);
}
