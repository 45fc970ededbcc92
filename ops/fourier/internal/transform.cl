// Transforms the rows or the columns of an image. Every kind of transform is a forward complex one, with
// cheap steps before and after it. An inverse conjugates its input and its result, through the tile's scales.

#define FROM_REAL (IN_FORM == FORM_REAL || IN_FORM == FORM_SHUFFLED)
#define TO_REAL (OUT_FORM == FORM_REAL || OUT_FORM == FORM_SHUFFLED)

// The ith of some points of each line, where the transform has left it if `is_placed`.
INLINE SHARED Complex* point_at(Tile tile, int i, int point, bool is_placed) {
    return point_of(tile, i & (1 << tile.shift) - 1, is_placed ? tile.places[point] : point);
}

INLINE void multiply_points(Tile tile, int count, global const Factor* factors, bool is_placed,
                            bool conjugates) {
    FOR_SHARE(i, count << tile.shift) {
        SHARED Complex* const z = point_at(tile, i, i >> tile.shift, is_placed);
        const Factor factor = factors[i >> tile.shift];
        *z = times(conjugates ? conjugate(*z) : *z, factor.x, factor.y);
    }
    SYNC;
}

// A real line of even length is transformed as `points` complex numbers, with the odd samples as their
// imaginary parts. This turns that spectrum into the first half of the line's own, and also undoes that.
INLINE void untangle(Tile tile, int points, global const Factor* factors) {
    FOR_SHARE(i, points / 2 + 1 << tile.shift) {
        const int k = i >> tile.shift;
        SHARED Complex *const low = point_at(tile, i, k, FROM_REAL), *const high = point_at(
                                                                         tile, i, points - k, FROM_REAL);
        Complex a = *low, b = conjugate(FROM_REAL && k == 0 ? a : *high);
        // The first and the last frequency of a real line are real.
        if (TO_REAL && k == 0) a.im = b.im = 0;
        const Complex share = times(minus(a, b), factors[k].x, factors[k].y);
        *high = TO_REAL && k == 0 ? complex_of(0, 0) : conjugate(minus(a, share));
        *low = plus(b, share);
    }
    SYNC;
}

// The header of the plan's table of integers, as in fft_plan.cpp.
typedef struct {
    int points, padded, stage_count, untangling, cosines, chirp, chirp_spectrum;
} Plan;

INLINE void before_stages(Tile tile, Plan plan, global const Factor* factors) {
    if (IN_FORM == FORM_COSINES)
        multiply_points(tile, tile.length / 2 + 1, factors + plan.cosines, false, false);
    if (TO_REAL && !tile.spread) untangle(tile, plan.points, factors + plan.untangling);
    if (!TO_REAL) return;
    // At an odd length the upper half stays zero, and each other frequency counts twice in the real part.
    FOR_SHARE(line, tile.spread << tile.shift) * point_of(tile, line, 0) =
        complex_of(point_of(tile, line, 0)->re / 2, 0);
    SYNC;
}

INLINE void after_stages(Tile tile, Plan plan, global const Factor* factors) {
    if (FROM_REAL && !tile.spread) untangle(tile, plan.points, factors + plan.untangling);
    if (OUT_FORM == FORM_COSINES)
        multiply_points(tile, tile.length / 2 + 1, factors + plan.cosines, true, false);
}

// Each line goes in `blocks` parts that start `step` apart, which is more than one only for a correlation.
// `shape` has the number of lines and the transform's length, and `counts` the pixels in a line of each
// image.
KERNEL void transform(FUSED(src), FUSED(dst), WORKSPACE(workspace), IN(int, integers), IN(Factor, factors),
                      IN(Factor, response), int2 shape, int2 counts, int shift, int blocks, int step,
                      int real_width, int has_response) {
    const bool correlates = MAY_CORRELATE && has_response;
    // Mesa 22.3 crashes on a copy of the whole structure from a pointer that is cast.
    const Plan plan = {integers[0], integers[1], integers[2], integers[3],
                       integers[4], integers[5], integers[6]};
    global const Stage* const stages = (global const Stage*)(integers + sizeof(Plan) / sizeof(int));
    Tile tile;
    tile.points = (SHARED Complex*)OWN_WORKSPACE(workspace);
    tile.shift = IS_SERIAL ? 0 : shift;
    tile.length = shape.y;
    tile.spread = plan.points == tile.length;
    tile.places = (global const int*)(stages + plan.stage_count);
    tile.in_scales = factors[0];
    tile.out_scales = factors[1];
    tile.spectrum = (int2)(real_width, shape.y);
    const int per_tile = LANES << tile.shift, tiles_across = (shape.x - 1) / per_tile + 1;
    FOR_OWN_TILES(index, tiles_across * blocks) {
        tile.first_line = index % tiles_across * per_tile;
        tile.lines = min(per_tile, shape.x - tile.first_line);
        tile.start = MAY_CORRELATE ? index / tiles_across * step : 0;
        tile.in_count = min(counts.x - tile.start,
                            IN_FORM == FORM_COMPLEX && TO_REAL ? tile.length / 2 + 1 : tile.length);
        tile.out_count = MAY_CORRELATE ? min(counts.y - tile.start, step) : counts.y;
        const int first_row = ALONG_ROWS ? tile.first_line : tile.start;
        if (!IS_DUE(dst, first_row, first_row + (ALONG_ROWS ? tile.lines : tile.out_count))) continue;
        // A form that does not fill the first slots in order has the whole line cleared.
        const bool is_in_order = IN_FORM == FORM_COMPLEX || (IN_FORM != FORM_COSINES && !tile.spread);
        const int filled = is_in_order ? tile.in_count * IN_CHANNELS / 2 : 0;
        FOR_SHARE(i, plan.padded + 1 - filled << tile.shift)
        tile.points[swizzled((filled << tile.shift) + i)] = complex_of(0, 0);
        SYNC;
        load_tile(PASS_FUSED(src), tile);
        SYNC;
        before_stages(tile, plan, factors);
        // Bluestein's method writes the transform as a convolution with a chirp, at a length that has small
        // factors.
        if (USES_CHIRP) multiply_points(tile, plan.points, factors + plan.chirp, false, false);
        run_stages(tile.points, plan.padded, tile.shift, stages, plan.stage_count, factors, false);
        if (USES_CHIRP) multiply_points(tile, plan.padded, factors + plan.chirp_spectrum, false, true);
#if MAY_CORRELATE
        // The response's rows are in the order of the points.
        FOR_SHARE(i, correlates ? plan.padded << tile.shift : 0) {
            const Complex factor =
                entries_for(PASS(response), tile, i & (1 << tile.shift) - 1, i >> tile.shift);
            tile.points[swizzled(i)] = times(conjugate(tile.points[swizzled(i)]), factor.re, factor.im);
        }
        SYNC;
#endif
        if (USES_CHIRP || correlates)
            run_stages(tile.points, plan.padded, tile.shift, stages, plan.stage_count, factors, true);
        if (USES_CHIRP) multiply_points(tile, plan.points, factors + plan.chirp, false, true);
        after_stages(tile, plan, factors);
        store_tile(PASS_FUSED(dst), tile);
        SYNC;
    }
}
