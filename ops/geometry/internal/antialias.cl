// A work-group takes what its tile needs through one pass into its workspace, and from there through the
// other. Weights for bytes have 22 bits after the point, and each pass rounds. A `Run` is 16 bytes of a row.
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
#define LOAD_RUN vload16
#define TO_RUN convert_uchar16
// Oclgrind misreads a scalar limit for a vector of integers, so the limits have the type of the value.
#define NARROW(sum) clamp((sum) >> 22, (sum) & 0, ((sum) & 0) + 255)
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
#define LOAD_RUN vload4
#define TO_RUN
#define NARROW(sum) (sum)
#endif
#define RUN (int)(16 / sizeof(Sample))
// Colours count by their alpha, so that those of clear pixels do not bleed.
#define HAS_ALPHA (IS_BYTES && CHANNELS == 4)

typedef struct {
    int start, pitch, is_copy, goes_down_first, columns, column_words, rows, row_words;
} Plan;

#if HAS_ALPHA
#define OPAQUE4 (int4)(0, 0, 0, 255)
#define OPAQUE16 (int16)(OPAQUE4, OPAQUE4, OPAQUE4, OPAQUE4)
#define BY_255(product) ((((product) + 128 >> 8) + (product) + 128) >> 8)
#define PREMULTIPLIED(v, alphas, opaque) BY_255(v*(v.alphas | opaque))
#define STRAIGHT(v, alphas, opaque) \
    select(min(255 * v / max(v.alphas | opaque, (v & 0) + 1), (v & 0) + 255), v, v.alphas == 0)
#else
#define PREMULTIPLIED(v, alphas, opaque) v
#define STRAIGHT(v, alphas, opaque) v
#endif

// Each pass is written once, for the first, which reads the picture, and for the second, which reads the
// workspace. `taps` has the first tap, their number and their weights, and `samples` starts at that tap.
#define PASSES(across, down, From, To, is_first)                                                             \
    INLINE void across(From const Sample* samples, global const int* taps, bool has_alpha,                   \
                       To Sample* pixel) {                                                                   \
        if (CHANNELS < 3) {                                                                                  \
            UNROLL                                                                                           \
            for (int c = 0; c < CHANNELS; ++c) {                                                             \
                Sum sum = START;                                                                             \
                for (int i = 0; i < taps[1]; ++i) sum += samples[i * CHANNELS + c] * WEIGHT(taps[2 + i]);    \
                pixel[c] = NARROW(sum);                                                                      \
            }                                                                                                \
            return;                                                                                          \
        }                                                                                                    \
        Sum4 sum = START;                                                                                    \
        /* Four samples load faster than three, but the last pixel may end the array. */                     \
        const int fours = taps[1] - (CHANNELS == 3);                                                         \
        for (int i = 0; i < fours; ++i, samples += CHANNELS) {                                               \
            const Sum4 given = WIDEN4(vload4(0, samples));                                                   \
            sum +=                                                                                           \
                (is_first && has_alpha ? PREMULTIPLIED(given, wwww, OPAQUE4) : given) * WEIGHT(taps[2 + i]); \
        }                                                                                                    \
        if (CHANNELS == 3) sum += (Sum4)(samples[0], samples[1], samples[2], 0) * WEIGHT(taps[2 + fours]);   \
        sum = NARROW(sum);                                                                                   \
        if (!is_first && has_alpha) sum = STRAIGHT(sum, wwww, OPAQUE4);                                      \
        pixel[0] = sum.x;                                                                                    \
        pixel[1] = sum.y;                                                                                    \
        pixel[2] = sum.z;                                                                                    \
        if (CHANNELS == 4) pixel[3] = sum.w;                                                                 \
    }                                                                                                        \
                                                                                                             \
    INLINE Run down(From const Sample* samples, int pitch, global const int* taps, bool has_alpha) {         \
        RunSum sum = START;                                                                                  \
        for (int i = 0; i < taps[1]; ++i, samples += pitch) {                                                \
            const RunSum given =                                                                             \
                WIDEN_RUN(is_first && IS_PACKED ? LOAD_RUN(0, samples) : *(From const Run*)samples);         \
            sum += (is_first && has_alpha ? PREMULTIPLIED(given, s33337777bbbbffff, OPAQUE16) : given) *     \
                   WEIGHT(taps[2 + i]);                                                                      \
        }                                                                                                    \
        sum = NARROW(sum);                                                                                   \
        return TO_RUN(!is_first && has_alpha ? STRAIGHT(sum, s33337777bbbbffff, OPAQUE16) : sum);            \
    }

PASSES(first_across, first_down, global, SHARED, true)
PASSES(then_across, then_down, SHARED, global, false)

#if ROWS_AT_ONCE > 1
// The first pass along rows of bytes on a GPU, where a load costs the same for a byte as for a word. Several
// rows share each weight, and of those past the first `rows`, each repeats the last.
INLINE void first_across_rows(global const uchar* picture, int start, int picture_pitch, int rows,
                              global const int* taps, bool has_alpha, SHARED uchar* pixel, int pitch) {
    int4 sums[ROWS_AT_ONCE];
    UNROLL
    for (int r = 0; r < ROWS_AT_ONCE; ++r) sums[r] = START;
    ROLLED
    for (int i = 0; i < taps[1]; i += 4, start += 4 * CHANNELS) {
        const int count = min(taps[1] - i, 4);
        int weights[4];
        UNROLL
        for (int k = 0; k < 4; ++k) weights[k] = k < count ? taps[2 + i + k] : 0;
        UNROLL
        for (int r = 0; r < ROWS_AT_ONCE; ++r) {
            global const uchar* first = picture + (uint)(start + min(r, rows - 1) * picture_pitch);
            const int skipped = (size_t)first & 3;
            uint words[CHANNELS + 1];
            int samples[4][4] = {{0}};
            // A word with no tap in it may lie past the array.
            UNROLL
            for (int k = 0; k <= CHANNELS; ++k)
                words[k] =
                    4 * k < skipped + count * CHANNELS ? ((global const uint*)(first - skipped))[k] : 0;
            UNROLL
            for (int s = 0; s < 4 * CHANNELS; ++s)
                samples[s / CHANNELS][s % CHANNELS] =
                    byte_of(funnel(words[s / 4], words[s / 4 + 1], 8 * skipped), s % 4);
            UNROLL
            for (int k = 0; k < 4; ++k) {
                const int4 given = (int4)(samples[k][0], samples[k][1], samples[k][2], samples[k][3]);
                sums[r] += (has_alpha ? PREMULTIPLIED(given, wwww, OPAQUE4) : given) * weights[k];
            }
        }
    }
    UNROLL
    for (int r = 0; r < ROWS_AT_ONCE; ++r) {
        const int4 sum = NARROW(sums[r]);
        const int samples[4] = {sum.x, sum.y, sum.z, sum.w};
        UNROLL
        for (int c = 0; c < CHANNELS; ++c)
            if (r < rows) pixel[r * pitch + c] = samples[c];
    }
}
#endif

// The work-items share a grid, in teams that each take a row.
#define FOR_OWN_CELLS(x, columns, y, rows)                                                     \
    for (int lanes_ = min(LANES, (int)get_local_size(0)), teams_ = get_local_size(0) / lanes_, \
             y = get_local_id(0) / lanes_, end_ = y < teams_ ? (rows) : 0;                     \
         y < end_; y += teams_)                                                                \
        for (int x = get_local_id(0) % lanes_; x < (columns); x += lanes_)

KERNEL void antialias(IN(Sample, src), IN(int, plans), int2 size, int2 tile, OUT(Sample, result),
                      WORKSPACE(memory)) {
    const Plan plan = *(global const Plan*)SPAN(plans, IS_PACKED ? 8 * get_global_id(2) : 0, 0, 8);
    global const Sample* picture = SPAN(src, plan.start, 0, 1);
    const int picture_pitch = IS_PACKED ? plan.pitch : src_extent.pitch / sizeof(Sample);
    const int tiles_across = (size.x + tile.x - 1) / tile.x;
    const bool has_alpha = HAS_ALPHA && !plan.is_copy;
    SHARED Sample* between = (SHARED Sample*)OWN_WORKSPACE(memory);
    FOR_OWN_TILES(index, tiles_across * ((size.y + tile.y - 1) / tile.y)) {
        const int2 corner = (int2)(index % tiles_across, index / tiles_across) * tile,
                   own = min(tile, size - corner);
        global const int* column_taps =
            SPAN(plans, plan.columns + corner.x * plan.column_words, 0, own.x * plan.column_words);
        global const int* row_taps =
            SPAN(plans, plan.rows + corner.y * plan.row_words, 0, own.y * plan.row_words);
#define COLUMN(x) (column_taps + (x) * plan.column_words)
#define ROW(y) (row_taps + (y) * plan.row_words)
#define TARGET(sample, y) SPAN(result, corner.x* CHANNELS + (sample), corner.y + (y), 1)
        // A mirrored picture's taps run backwards. `left` counts samples.
        const int left = min(COLUMN(0)[0], COLUMN(own.x - 1)[0]) * CHANNELS / RUN * RUN, top = ROW(0)[0];
        const int right =
            max(COLUMN(0)[0] + COLUMN(0)[1], COLUMN(own.x - 1)[0] + COLUMN(own.x - 1)[1]) * CHANNELS;
        const int runs = ((plan.goes_down_first ? right - left : own.x * CHANNELS) + RUN - 1) / RUN,
                  pitch = runs * RUN;
        if (plan.goes_down_first) {
            FOR_OWN_CELLS(x, runs, y, own.y) {
                *(SHARED Run*)(between + y * pitch + x * RUN) = first_down(
                    picture + ROW(y)[0] * picture_pitch + left + x * RUN, picture_pitch, ROW(y), has_alpha);
            }
        } else {
            const int rows = ROW(own.y - 1)[0] + ROW(own.y - 1)[1] - top;
            FOR_OWN_CELLS(x, own.x, band, (rows + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE) {
                const int y = band * ROWS_AT_ONCE,
                          start = (top + y) * picture_pitch + COLUMN(x)[0] * CHANNELS;
                SHARED Sample* pixel = between + y * pitch + x * CHANNELS;
#if ROWS_AT_ONCE > 1
                first_across_rows(picture, start, picture_pitch, rows - y, COLUMN(x), has_alpha, pixel,
                                  pitch);
#else
                first_across(picture + start, COLUMN(x), has_alpha, pixel);
#endif
            }
        }
        SYNC;
        if (plan.goes_down_first) {
            FOR_OWN_CELLS(x, own.x, y, own.y) {
                then_across(between + y * pitch + COLUMN(x)[0] * CHANNELS - left, COLUMN(x), has_alpha,
                            TARGET(x * CHANNELS, y));
            }
        } else {
            FOR_OWN_CELLS(x, runs, y, own.y) {
                *(global Run*)TARGET(x * RUN, y) =
                    then_down(between + (ROW(y)[0] - top) * pitch + x * RUN, pitch, ROW(y), has_alpha);
            }
        }
        SYNC;
    }
}
