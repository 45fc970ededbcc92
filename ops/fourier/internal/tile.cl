// A tile is some lines of an image, which are rows or columns, in a workspace. There a line is a run of real
// slots, two for each point. This file says which slot each sample of a line takes.

// The forms that a line has in memory, as in passes.hpp.
enum { FORM_COMPLEX, FORM_REAL, FORM_SHUFFLED, FORM_COSINES };
#define IN_CHANNELS (IN_FORM == FORM_COMPLEX ? 2 : 1)
#define OUT_CHANNELS (OUT_FORM == FORM_COMPLEX ? 2 : 1)

typedef struct {
    SHARED Complex* points;
    int shift;
    // Its lines among those of the image, and where in them its part starts.
    int first_line, lines, start;
    // The pixels to load and to store of each line.
    int in_count, out_count;
    // The transform's length, and 1 if each real sample takes a whole point, as at an odd length.
    int length, spread;
    // Where the transform leaves each of its results.
    global const int* places;
    // These multiply the samples in even and in odd slots.
    Factor in_scales, out_scales;
    // The size of the real image, if its spectrum has a layout other than the plain one.
    int2 spectrum;
} Tile;

INLINE int slot_of(int form, Tile tile, int sample) {
    if (form == FORM_COMPLEX) return sample;
    if (form == FORM_REAL) return sample << tile.spread;
    // The even samples come first, and then the odd ones in reverse.
    if (form == FORM_SHUFFLED)
        return (sample & 1 ? tile.length - 1 - (sample >> 1) : sample >> 1) << tile.spread;
    return 2 * sample <= tile.length ? 2 * sample : 2 * (tile.length - sample) + 1;
}

INLINE SHARED Complex* point_of(Tile tile, int line, int point) {
    return tile.points + swizzled((point << tile.shift) + line);
}

// Mesa's compiler goes wrong if a structure is indexed as an array of its members.
#if LANES == 1
#define PUT_PART(point, part, value) ((part) ? ((point)->im = (value)) : ((point)->re = (value)))
#define PART(point, part) ((part) ? (point)->im : (point)->re)
#else
#define PUT_PART(point, part, value) (PART(point, part) = (value))
#define PART(point, part) ((SHARED Lanes*)(point))[part]
#endif

INLINE void put_sample(Tile tile, int line, int sample, Lanes value) {
    const int slot = slot_of(IN_FORM, tile, sample);
    const Lanes scaled = IN_FORM == FORM_COMPLEX && slot & 1 ? value * tile.in_scales.y : value;
    PUT_PART(point_of(tile, line, slot >> 1), slot & 1, scaled);
}

INLINE Lanes take_sample(Tile tile, int line, int sample) {
    const int slot = slot_of(OUT_FORM, tile, sample);
    return PART(point_of(tile, line, tile.places[slot >> 1]), slot & 1) *
           (slot & 1 ? tile.out_scales.y : tile.out_scales.x);
}
