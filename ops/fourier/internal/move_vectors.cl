// Loads and stores of a tile with a line in each lane. The fused steps run in loops along the image's rows,
// which LLVM vectorises, and which use private memory so that it need not test for overlap.

#if ALONG_ROWS
// The vectors of each row that move at a time.
#define RUN 8
INLINE void load_tile(FUSED(src), Tile tile) {
    Lanes runs[LANES][RUN];
    for (int i = 0; i < LANES * RUN; ++i) runs[i / RUN][i % RUN] = 0;
    for (int first = 0; first < tile.in_count; first += RUN * LANES / IN_CHANNELS) {
        const int count = min(RUN * LANES / IN_CHANNELS, tile.in_count - first);
        for (int line = 0; line < tile.lines; ++line) {
            IN_LANES(LANES)
            for (int i = 0; i < count; ++i)
                LOAD(src, first + i, tile.first_line + line, (Scalar*)runs[line] + IN_CHANNELS * i);
        }
        for (int done = 0; done < IN_CHANNELS * count; done += LANES) {
            Lanes square[LANES];
            UNROLL_FULLY
            for (int line = 0; line < LANES; ++line) square[line] = runs[line][done / LANES];
            transpose_square(square);
            UNROLL_FULLY
            for (int i = 0; i < LANES; ++i) {
                if (done + i < IN_CHANNELS * count)
                    put_sample(tile, 0, IN_CHANNELS * first + done + i, square[i]);
            }
        }
    }
}
INLINE void store_tile(FUSED(dst), Tile tile) {
    Lanes runs[LANES][RUN];
    for (int first = 0; first < tile.out_count; first += RUN * LANES / OUT_CHANNELS) {
        const int count = min(RUN * LANES / OUT_CHANNELS, tile.out_count - first);
        for (int done = 0; done < OUT_CHANNELS * count; done += LANES) {
            Lanes square[LANES];
            UNROLL_FULLY
            for (int i = 0; i < LANES; ++i)
                square[i] =
                    take_sample(tile, 0, OUT_CHANNELS * first + min(done + i, OUT_CHANNELS * count - 1));
            transpose_square(square);
            UNROLL_FULLY
            for (int line = 0; line < LANES; ++line) runs[line][done / LANES] = square[line];
        }
        for (int line = 0; line < tile.lines; ++line) {
            Scalar* const run = (Scalar*)runs[line];
            const int y = tile.first_line + line;
            IN_LANES(LANES)
            for (int i = 0; i < count; ++i) STORE(dst, first + i, y, run + OUT_CHANNELS * i);
#if MIRRORS
            const int end = min(count, END_OF_MIRRORED(tile) - first);
            IN_LANES(LANES)
            for (int i = first == 0; i < end; ++i)
                store_mirrored(PASS_FUSED(dst), tile, first + i, y, run[2 * i], run[2 * i + 1]);
#endif
        }
    }
}
#else
INLINE void load_tile(FUSED(src), Tile tile) {
    Lanes channels[2] = {0, 0};
    for (int y = 0; y < tile.in_count; ++y) {
        IN_LANES(LANES)
        for (int line = 0; line < tile.lines; ++line) {
            Scalar pixel[IN_CHANNELS];
            LOAD(src, tile.first_line + line, tile.start + y, pixel);
            UNROLL
            for (int c = 0; c < IN_CHANNELS; ++c) ((Scalar*)(channels + c))[line] = pixel[c];
        }
        UNROLL
        for (int c = 0; c < IN_CHANNELS; ++c) put_sample(tile, 0, IN_CHANNELS * y + c, channels[c]);
    }
}
INLINE void store_tile(FUSED(dst), Tile tile) {
    for (int y = 0; y < tile.out_count; ++y) {
        Lanes channels[OUT_CHANNELS];
        UNROLL
        for (int c = 0; c < OUT_CHANNELS; ++c) channels[c] = take_sample(tile, 0, OUT_CHANNELS * y + c);
        const Scalar *const first = (Scalar*)channels, *const last = (Scalar*)(channels + OUT_CHANNELS - 1);
        IN_LANES(LANES)
        for (int line = 0; line < tile.lines; ++line) {
            Scalar pixel[2] = {first[line], last[line]};
            STORE(dst, tile.first_line + line, tile.start + y, pixel);
        }
#if MIRRORS
        const int end = min(tile.lines, END_OF_MIRRORED(tile) - tile.first_line);
        IN_LANES(LANES)
        for (int line = tile.first_line == 0; line < end; ++line)
            store_mirrored(PASS_FUSED(dst), tile, tile.first_line + line, y, first[line], last[line]);
#endif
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
