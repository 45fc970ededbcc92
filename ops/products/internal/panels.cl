// A matrix product on a CPU. One work-item packs DEPTH steps of a block's operands into panels, and
// multiplies each pair of panels in ROWS by 2 vector registers. Bytes are multiplied as floats, whose sums
// over DEPTH steps are exact.

#define PANEL_WIDTH (2 * LANES)
// The entries of an operand's row that are loaded at a time.
#define RUN 256
#define ROWS_AHEAD 4
typedef VECTOR_OF(Sum, LANES) Sums;

// The left panels hold a row after a row, and the right ones a step of the depth after another.
INLINE SHARED Lanes* packed_at(SHARED Lanes* panels, bool is_left, int outer, int k) {
    return panels + (is_left ? (outer * DEPTH + k) / (uint)LANES
                             : (outer / (uint)PANEL_WIDTH * DEPTH + k) * 2 + outer / (uint)LANES % 2);
}

#if FEW_CHANNELS
// A picture's channels fill no vector, so whole taps are loaded, a line of the window at a time.
INLINE void load_taps(FUSED(left), Product product, int2 first, int count, Scalar* entries) {
    const Patches patches = product.patches;
    const int4 place = place_in(patches.output, first.y);
    int4 tap = place_in(patches.window, (uint)first.x / FEW_CHANNELS);
    Scalar taps[RUN + 2 * FEW_CHANNELS];
    const int skipped = (uint)first.x % FEW_CHANNELS;
    for (int filled = 0; filled < skipped + count; tap = next_tap(patches.window, tap)) {
        const int line = tapped_line(patches, place, tap);
        for (; tap.x < patches.window.x && filled < skipped + count; ++tap.x, filled += FEW_CHANNELS) {
            const uint x = TAP_PLACE(patches, place, tap, x);
            Entry pixel[FEW_CHANNELS] = {0};
            if (line >= 0 && x < patches.input.x) {
                UNROLL
                for (int c = 0; c < FEW_CHANNELS; ++c) LOAD(left, product.starts.x + c, line + x, pixel + c);
            }
            UNROLL
            for (int c = 0; c < FEW_CHANNELS; ++c) taps[filled + c] = pixel[c];
        }
    }
    for (int i = 0; i < count; ++i) entries[i] = taps[skipped + i];
}
#endif

// Loads a run of a stored row. A convolution's is a run of channels from each of some taps.
INLINE void load_entries(FUSED(left), FUSED(right), bool is_left, Product product, int2 first, int count,
                         Scalar* entries) {
#if FEW_CHANNELS
    if (is_left) {
        load_taps(PASS_FUSED(left), product, first, count, entries);
        return;
    }
#elif CONVOLVES
    const Patches patches = product.patches;
    const int channels = patches.input.w;
    const int4 place = place_in(patches.output, first.y);
    int4 tap = place_in(patches.window, (uint)first.x / channels);
    for (int channel = (uint)first.x % channels; is_left && count > 0;
         channel = 0, tap = next_tap(patches.window, tap)) {
        const int row = tapped_row(patches, place, tap), run = min(channels - channel, count);
        if (row < 0) {
            for (int i = 0; i < run; ++i) entries[i] = 0;
        } else {
            IN_LANES(LANES)
            for (int i = 0; i < run; ++i) {
                Entry entry;
                LOAD(left, product.starts.x + channel + i, row, &entry);
                entries[i] = entry;
            }
        }
        entries += run;
        count -= run;
    }
    if (is_left) return;
#endif
    for (int i = 0; i < count; i += 64 / sizeof(Scalar)) {
        if (is_left) PREFETCH(left, first.x + i, product.starts.x + first.y + ROWS_AHEAD);
        if (!is_left) PREFETCH(right, first.x + i, product.starts.y + first.y + ROWS_AHEAD);
    }
    IN_LANES(LANES)
    for (int i = 0; i < count; ++i)
        entries[i] =
            stored_entry(PASS_FUSED(left), PASS_FUSED(right), is_left, product, first.x + i, first.y);
}

// Packs `count` rows or columns from `first` on. Those up to `padded` become 0, so that no stale NaN slows
// them.
INLINE void pack(FUSED(left), FUSED(right), bool is_left, Product product, int first, int count, int padded,
                 int first_depth, int depth, SHARED Lanes* panels) {
    const bool is_across = IS_DEPTH_ACROSS(is_left), transposes = is_across != is_left;
    const int2 corner = (int2)(first_depth, first), size = (int2)(depth, count),
               whole = (int2)(depth, padded);
    const int2 origin = is_across ? corner : corner.yx, filled = is_across ? size : size.yx,
               end = is_across ? whole : whole.yx;
    const int together = transposes ? LANES : 1;
    Lanes runs[LANES][RUN / LANES];
    for (int y = 0; y < end.y; y += together) {
        for (int x = 0; x < end.x; x += RUN) {
            const int vectors = (min(RUN, end.x - x) - 1) / LANES + 1;
            for (int row = 0; row < together; ++row) {
                const int entries = y + row < filled.y ? max(min(RUN, filled.x - x), 0) : 0;
                for (int v = entries / LANES; v < vectors; ++v) runs[row][v] = 0;
                if (entries > 0)
                    load_entries(PASS_FUSED(left), PASS_FUSED(right), is_left, product,
                                 origin + (int2)(x, y + row), entries, (Scalar*)runs[row]);
            }
            for (int v = 0; v < vectors; ++v) {
                Lanes square[LANES];
                UNROLL_FULLY
                for (int i = 0; i < together; ++i) square[i] = runs[i][v];
                if (transposes) transpose_square(square);
                UNROLL_FULLY
                for (int i = 0; i < together; ++i) {
                    const int along = x + v * LANES + i;
                    *packed_at(panels, is_left, is_across ? y : along, is_across ? along : y) = square[i];
                }
            }
        }
    }
}

INLINE void multiply_panels(SHARED const Scalar* left, SHARED const Lanes* right, int depth, bool is_first,
                            SHARED Sums* sums, int vectors_in_a_row) {
    Lanes totals[ROWS][2];
    UNROLL_FULLY
    for (int i = 0; i < 2 * ROWS; ++i) totals[i / 2][i % 2] = 0;
    for (int k = 0; k < depth; ++k) {
        UNROLL_FULLY
        for (int i = 0; i < 2 * ROWS; ++i)
            totals[i / 2][i % 2] =
                multiply_add(left[i / 2 * DEPTH + k], right[2 * k + i % 2], totals[i / 2][i % 2]);
    }
    UNROLL_FULLY
    for (int i = 0; i < 2 * ROWS; ++i) {
        SHARED Sums* const sum = sums + i / 2 * vectors_in_a_row + i % 2;
        const Sums total = TO_SUMS(totals[i / 2][i % 2]);
        *sum = is_first ? total : *sum + total;
    }
}

// `side` is a block's columns and rows, which are multiples of PANEL_WIDTH and of ROWS.
KERNEL void multiply(FUSED(left), FUSED(right), WORKSPACE(workspace), int2 size, int depth, IN(int4, starts),
                     int2 side, int part_depth, int blocks, TARGET) {
    SHARED Sums* const sums = (SHARED Sums*)OWN_WORKSPACE(workspace);
    SHARED Lanes* const right_panels = (SHARED Lanes*)(sums + side.y * side.x / LANES);
    SHARED Lanes* const left_panels = right_panels + DEPTH * side.x / LANES;
    FOR_OWN_TILES(index, blocks) {
        const Block block = block_of(index, size, depth, PASS(starts), side, part_depth);
        const int rows = min(side.y, size.y - block.row), columns = min(side.x, size.x - block.column);
        for (int k = block.first_depth; k < block.end_depth; k += DEPTH) {
            const int steps = min(DEPTH, block.end_depth - k);
            pack(PASS_FUSED(left), PASS_FUSED(right), false, block.product, block.column, columns,
                 (columns + PANEL_WIDTH - 1) / PANEL_WIDTH * PANEL_WIDTH, k, steps, right_panels);
            pack(PASS_FUSED(left), PASS_FUSED(right), true, block.product, block.row, rows,
                 (rows + ROWS - 1) / ROWS * ROWS, k, steps, left_panels);
            const int share = (DEPTH * ROWS - 1) / rows + 1;
            for (int i = 0; i < rows; i += ROWS) {
                for (int j = 0; j < columns; j += PANEL_WIDTH) {
                    // Each pair of panels asks for its share of the next steps, which then arrive as it
                    // multiplies.
                    for (int next = k + DEPTH + i / ROWS * share,
                             end = min(next + share, min(k + 2 * DEPTH, block.end_depth));
                         !RIGHT_DEPTH_ACROSS && next < end; ++next) {
                        PREFETCH(right, block.column + j, block.product.starts.y + next);
                        PREFETCH(right, block.column + j + LANES, block.product.starts.y + next);
                    }
                    multiply_panels((SHARED Scalar*)packed_at(left_panels, true, i, 0),
                                    packed_at(right_panels, false, j, 0), steps, k == block.first_depth,
                                    sums + (i * side.x + j) / LANES, side.x / LANES);
                }
            }
        }
        for (int i = 0; i < rows; ++i) {
            IN_LANES(LANES)
            for (int j = 0; j < columns; ++j)
                FINISH_ENTRY(block, block.row + i, block.column + j, ((SHARED Sum*)sums)[i * side.x + j]);
        }
    }
}
