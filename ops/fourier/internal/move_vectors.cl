// Loads and stores of a tile with a line in each lane. The fused steps run in loops along the image's rows,
// which LLVM vectorises, and which use private memory so that it need not test for overlap.

// Along the rows, the channels of a run of pixels are interleaved. Down the columns, each has a vector.
#define SAMPLE(channels, i, c) samples[ALONG_ROWS ? (channels) * (i) + (c) : LANES * (c) + (i)]

INLINE void load_run(FUSED(src), Tile tile, int first, int count, int y, Scalar* samples) {
    const bool has_edges = IN_LAYOUT != LAYOUT_PLAIN;
    const int start = has_edges && first == 0,
              end = has_edges ? min(count, end_of_inner(tile) - first) : count;
    Scalar pixel[2];
    IN_LANES(LANES)
    for (int i = start; i < end; ++i) {
        load_inner(PASS_FUSED(src), first + i, y, pixel);
        UNROLL
        for (int c = 0; c < IN_CHANNELS; ++c) SAMPLE(IN_CHANNELS, i, c) = pixel[c];
    }
    for (int i = start ? 0 : end; i < count; i = max(i + 1, end)) {
        load_edge(PASS_FUSED(src), tile, first + i, y, pixel);
        SAMPLE(2, i, 0) = pixel[0], SAMPLE(2, i, 1) = pixel[1];
    }
}

INLINE void store_run(FUSED(dst), Tile tile, int first, int count, int y, const Scalar* samples) {
    const bool has_edges = OUT_LAYOUT != LAYOUT_PLAIN;
    const int start = has_edges && first == 0,
              end = has_edges ? min(count, end_of_inner(tile) - first) : count;
    IN_LANES(LANES)
    for (int i = start; i < end; ++i) {
        Scalar pixel[2] = {SAMPLE(OUT_CHANNELS, i, 0), SAMPLE(OUT_CHANNELS, i, OUT_CHANNELS - 1)};
        store_inner(PASS_FUSED(dst), tile, first + i, y, pixel);
    }
    for (int i = start ? 0 : end; i < count; i = max(i + 1, end)) {
        Scalar pixel[2] = {SAMPLE(2, i, 0), SAMPLE(2, i, 1)};
        store_edge(PASS_FUSED(dst), tile, first + i, y, pixel);
    }
}

// Neither rows that move a short run at a time nor columns are what a processor fetches ahead by itself.
#define PREFETCH_RUN(name, layout, channels, first, count, y)           \
    UNROLL                                                              \
    for (int i = 0; i < (count) + !ALONG_ROWS; i += LANES / (channels)) \
    PREFETCH(name, ((first) + i) * (layout == LAYOUT_PACKED ? 2 : 1), y)

#if ALONG_ROWS
// The vectors of each row that move at a time.
#define RUN 8
// The loads and the stores share one copy of this, since its shuffles are slow to compile.
OUT_OF_LINE WIDEST_VECTORS void transpose_runs(Lanes (*runs)[RUN], int samples) {
    for (int k = 0; k * LANES < samples; ++k) {
        Lanes square[LANES];
        UNROLL_FULLY
        for (int line = 0; line < LANES; ++line) square[line] = runs[line][k];
        transpose_square(square);
        UNROLL_FULLY
        for (int line = 0; line < LANES; ++line) runs[line][k] = square[line];
    }
}
INLINE void load_tile(FUSED(src), Tile tile) {
    Lanes runs[LANES][RUN];
    for (int i = 0; i < LANES * RUN; ++i) runs[i / RUN][i % RUN] = 0;
    for (int first = 0; first < tile.in_count; first += RUN * LANES / IN_CHANNELS) {
        const int count = min(RUN * LANES / IN_CHANNELS, tile.in_count - first);
        for (int line = 0; line < tile.lines; ++line) {
            const int y = tile.first_line + line;
            PREFETCH_RUN(src, IN_LAYOUT, IN_CHANNELS, first + count, RUN * LANES / IN_CHANNELS, y);
            load_run(PASS_FUSED(src), tile, first, count, y, (Scalar*)runs[line]);
        }
        transpose_runs(runs, IN_CHANNELS * count);
        ROLLED
        for (int i = 0; i < IN_CHANNELS * count; ++i)
            put_sample(tile, 0, IN_CHANNELS * first + i, runs[i % LANES][i / LANES]);
    }
}
INLINE void store_tile(FUSED(dst), Tile tile) {
    Lanes runs[LANES][RUN];
    for (int first = 0; first < tile.out_count; first += RUN * LANES / OUT_CHANNELS) {
        const int count = min(RUN * LANES / OUT_CHANNELS, tile.out_count - first);
        ROLLED
        for (int i = 0; i < OUT_CHANNELS * count; ++i)
            runs[i % LANES][i / LANES] = take_sample(tile, 0, OUT_CHANNELS * first + i);
        transpose_runs(runs, OUT_CHANNELS * count);
        for (int line = 0; line < tile.lines; ++line) {
            const int y = tile.first_line + line;
            PREFETCH_RUN(dst, OUT_LAYOUT, OUT_CHANNELS, first + count, RUN * LANES / OUT_CHANNELS, y);
            store_run(PASS_FUSED(dst), tile, first, count, y, (Scalar*)runs[line]);
        }
    }
}
#else
#define ROWS_AHEAD 16
INLINE void load_tile(FUSED(src), Tile tile) {
    Lanes channels[2] = {0, 0};
    for (int y = 0; y < tile.in_count; ++y) {
        PREFETCH_RUN(src, IN_LAYOUT, IN_CHANNELS, tile.first_line, LANES, tile.start + y + ROWS_AHEAD);
        load_run(PASS_FUSED(src), tile, tile.first_line, tile.lines, tile.start + y, (Scalar*)channels);
        UNROLL
        for (int c = 0; c < IN_CHANNELS; ++c) put_sample(tile, 0, IN_CHANNELS * y + c, channels[c]);
    }
}
INLINE void store_tile(FUSED(dst), Tile tile) {
    for (int y = 0; y < tile.out_count; ++y) {
        Lanes channels[2];
        UNROLL
        for (int c = 0; c < OUT_CHANNELS; ++c) channels[c] = take_sample(tile, 0, OUT_CHANNELS * y + c);
        PREFETCH_RUN(dst, OUT_LAYOUT, OUT_CHANNELS, tile.first_line, LANES, tile.start + y + ROWS_AHEAD);
        if (OUT_LAYOUT == LAYOUT_FULL)
            PREFETCH_RUN(dst, OUT_LAYOUT, 2, tile.spectrum.x - tile.first_line - LANES, LANES,
                         tile.spectrum.y - y - ROWS_AHEAD);
        store_run(PASS_FUSED(dst), tile, tile.first_line, tile.lines, tile.start + y, (Scalar*)channels);
    }
}
#endif

// A row of a complex table that has a column for each line of the image.
INLINE Complex entries_for(IN(Factor, table), Tile tile, int line, int row) {
    global const Scalar* const entries = (global const Scalar*)SPAN(table, tile.first_line, row, tile.lines);
    Complex found = complex_of(0, 0);
    IN_LANES(LANES)
    for (int i = 0; i < tile.lines; ++i) {
        ((Scalar*)&found.re)[i] = entries[2 * i];
        ((Scalar*)&found.im)[i] = entries[2 * i + 1];
    }
    return found;
}
