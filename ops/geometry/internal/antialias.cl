// A work-group narrows the rows that its tile needs into its workspace, and then weighs those down the
// columns. Weights for bytes have 22 bits after the point, and each pass rounds. A `Run` is 16 bytes of a
// row.
#if IS_BYTES
typedef uchar Sample;
typedef uchar16 Run;
typedef int Sum;
typedef int4 Sum4;
typedef int16 RunSum;
#define WEIGHT(word) (word)
#define START (1 << 21)
#define WIDEN4 convert_int4
#define WIDEN_RUN convert_int16
#define NARROW(sum) clamp((sum) >> 22, 0, 255)
#else
typedef float Sample;
typedef float4 Run;
typedef float Sum;
typedef float4 Sum4;
typedef float4 RunSum;
#define WEIGHT(word) as_float(word)
#define START 0.0f
#define WIDEN4
#define WIDEN_RUN
#define NARROW(sum) (sum)
#endif
#define RUN (int)(16 / sizeof(Sample))
// Colours count by their alpha, so that those of clear pixels do not bleed.
#define HAS_ALPHA (IS_BYTES && CHANNELS == 4)

typedef struct {
    int start, pitch, is_copy, unused, columns, column_words, rows, row_words;
} Plan;

// `taps` has the first tap, their number and their weights.
INLINE void narrow_pixel(global const Sample* row, global const int* taps, bool has_alpha,
                         SHARED Sample* pixel) {
    const int count = taps[1];
    row += taps[0] * CHANNELS;
#if CHANNELS < 3
    UNROLL
    for (int c = 0; c < CHANNELS; ++c) {
        Sum sum = START;
        for (int i = 0; i < count; ++i) sum += row[i * CHANNELS + c] * WEIGHT(taps[2 + i]);
        pixel[c] = NARROW(sum);
    }
#else
    Sum4 sum = START;
    // Four samples load faster than three, but the last pixel may end the array.
    const int fours = count - (CHANNELS == 3);
    for (int i = 0; i < fours; ++i) {
        Sum4 given = WIDEN4(vload4(0, row + i * CHANNELS));
#if HAS_ALPHA
        const int4 product = given * given.w + 128;
        if (has_alpha) given.xyz = ((product >> 8) + product).xyz >> 8;
#endif
        sum += given * WEIGHT(taps[2 + i]);
    }
    if (CHANNELS == 3)
        sum += (Sum4)(row[3 * fours], row[3 * fours + 1], row[3 * fours + 2], 0) * WEIGHT(taps[2 + fours]);
    sum = NARROW(sum);
    pixel[0] = sum.x;
    pixel[1] = sum.y;
    pixel[2] = sum.z;
    if (CHANNELS == 4) pixel[3] = sum.w;
#endif
}

INLINE Run weigh_runs(SHARED const Sample* column, int pitch, global const int* taps, bool has_alpha) {
    RunSum sum = START;
    for (int i = 0; i < taps[1]; ++i)
        sum += WIDEN_RUN(*(SHARED const Run*)(column + i * pitch)) * WEIGHT(taps[2 + i]);
    sum = NARROW(sum);
#if HAS_ALPHA
    const int16 alpha = sum.s33337777bbbbffff,
                is_alpha = (int16)(0, 0, 0, -1, 0, 0, 0, -1, 0, 0, 0, -1, 0, 0, 0, -1);
    if (has_alpha) sum = select(min(255 * sum / max(alpha, 1), 255), sum, is_alpha | alpha == 0);
#endif
#if IS_BYTES
    return convert_uchar16(sum);
#else
    return sum;
#endif
}

KERNEL void antialias(IN(Sample, src), IN(int, plans), int2 size, int2 tile, OUT(Run, result),
                      WORKSPACE(memory)) {
    const Plan plan = *(global const Plan*)SPAN(plans, IS_PACKED ? 8 * get_global_id(2) : 0, 0, 8);
    const int tiles_across = (size.x + tile.x - 1) / tile.x, pitch = tile.x * CHANNELS;
    const int lanes = min(LANES, (int)get_local_size(0)), lane = get_local_id(0) % lanes;
    const int teams = get_local_size(0) / lanes, team = get_local_id(0) / lanes;
    SHARED Sample* narrowed = (SHARED Sample*)OWN_WORKSPACE(memory);
    FOR_OWN_TILES(index, tiles_across * ((size.y + tile.y - 1) / tile.y)) {
        const int2 corner = (int2)(index % tiles_across, index / tiles_across) * tile;
        const int2 own = min(tile, size - corner);
        global const int* row_taps =
            SPAN(plans, plan.rows + corner.y * plan.row_words, 0, own.y * plan.row_words);
        global const int* last = row_taps + (own.y - 1) * plan.row_words;
        const int top = row_taps[0], bottom = last[0] + last[1];
        for (int y = top + team; y < bottom && team < teams; y += teams) {
            global const Sample* row =
                IS_PACKED ? SPAN(src, plan.start + y * plan.pitch, 0, 1) : SPAN(src, 0, y, 1);
            for (int x = lane; x < own.x; x += lanes)
                narrow_pixel(row, SPAN(plans, plan.columns + (corner.x + x) * plan.column_words, 0, 2),
                             !plan.is_copy, narrowed + (y - top) * pitch + x * CHANNELS);
        }
        SYNC;
        const int runs = (own.x * CHANNELS + RUN - 1) / RUN;
        for (int i = get_local_id(0); i < own.y * runs; i += get_local_size(0)) {
            global const int* taps = row_taps + i / runs * plan.row_words;
            AT(result, corner.x * CHANNELS / RUN + i % runs, corner.y + i / runs) =
                weigh_runs(narrowed + (taps[0] - top) * pitch + i % runs * RUN, pitch, taps, !plan.is_copy);
        }
        SYNC;
    }
}
