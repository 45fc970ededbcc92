// Benoit, Caplier, Durette and Herault's model of the retina. A state has a plane for each layer of cells
// that remembers.
#define RECEPTORS 0
#define HORIZONTAL 1
// These have two: for where the receptors are brighter than their surroundings, and for where they are
// darker.
#define BIPOLAR_MEANS 2
#define AMACRINE 4

// A layer spreads its input by a recursive filter that runs each way along each axis. `decay` is what a
// pixel passes to the next. This takes `run` pixels of a line, and starts `reach` before them, where the rest
// has faded.
#define SPREAD(Number, GET, PUT, OWN, length)                                    \
    const int end = min(start + run, length), far = min(end + reach, length);    \
    Number sum = 0;                                                              \
    for (int i = max(start - reach, 0); i < end; ++i) {                          \
        if (i >= start) PUT(i, decay* sum);                                      \
        sum = GET(i) + decay * sum + TINY;                                       \
    }                                                                            \
    for (int i = end; i < far && far == length; ++i) sum = GET(i) + decay * sum; \
    /* The way back starts from rest at the end of the line. */                  \
    sum = far == length ? -decay * sum : (Number)0;                              \
    for (int i = far - 1; i >= start; --i) {                                     \
        sum = GET(i) + decay * sum + TINY;                                       \
        if (i < end) PUT(i, gain*(sum + OWN(i)));                                \
    }

// It keeps a sum from fading into denormals, which are slow.
#define TINY 1e-20f

KERNEL void spread_across(IN(float, src), int from, int planes, int2 size, float decay, float gain, int run,
                          int reach, OUT(float, spread)) {
    PLACE(size.y, planes * ((size.x + run - 1) / run));
    global const float* line = SPAN(src, (from + y % planes) * size.x, x, size.x);
    global float* result = SPAN(spread, y % planes * size.x, x, size.x);
    const int start = y / planes * run;
#define GET_ACROSS(i) line[i]
#define PUT_ACROSS(i, value) result[i] = value
#define OWN_ACROSS(i) result[i]
    SPREAD(float, GET_ACROSS, PUT_ACROSS, OWN_ACROSS, size.x)
}

KERNEL void spread_down(IN(float, src), int planes, int2 size, float decay, float gain, int run, int reach,
                        int to, OUT(float, spread)) {
    PLACE_LANES(size.x, planes * ((size.y + run - 1) / run));
    const int plane = y % planes, start = y / planes * run;
#define GET_DOWN(i) READ(src, plane, x, i)
#define PUT_DOWN(i, value) WRITE(spread, to + plane, x, i, value)
#define OWN_DOWN(i) READ(spread, to + plane, x, i)
    SPREAD(Lanes, GET_DOWN, PUT_DOWN, OWN_DOWN, size.y)
}

#define OLD(plane) (has_old ? READ(old, plane, x, y) : (Lanes)0)

// Michaelis and Menten's law: a cell gives half its most where its input reaches `half_way`.
INLINE Lanes adapted(Lanes input, Lanes half_way) {
    return (255 + half_way) * input / (input + half_way + 1e-11f);
}

INLINE Lanes ganglion(Lanes input, Lanes mean, float sensitivity) {
    return adapted(input, mean * sensitivity + 255 * (1 - sensitivity));
}

// The receptors adapt to the picture's mean, and to what the horizontal cells saw in the last frame.
KERNEL void feed_receptors(IN(float, light), IN(float, mean), IN(float, old), int has_old, int2 size,
                           float sensitivity, float memory, OUT(float, input)) {
    PLACE_LANES(size.x, size.y);
    WRITE(input, 0, x, y,
          adapted(READ(light, 0, x, y), OLD(HORIZONTAL) + AT(mean, 0, 0) * 255 * (1 - sensitivity)) +
              memory * OLD(RECEPTORS));
}

KERNEL void feed_horizontal(IN(float, state), IN(float, old), int has_old, int2 size, float memory,
                            OUT(float, input)) {
    PLACE_LANES(size.x, size.y);
    WRITE(input, 0, x, y, READ(state, RECEPTORS, x, y) + memory * OLD(HORIZONTAL));
}

INLINE Lanes bipolar(Lanes contrast, int side) {
    return larger(side == 0 ? contrast : -contrast, 0);
}

// The amacrine cells pass on only what has grown since the last frame.
KERNEL void feed_inner(IN(float, old), int has_old, int2 size, float memory, float fading, OUT(float, state),
                       OUT(float, input)) {
    PLACE_LANES(size.x, size.y);
    const Lanes now = READ(state, RECEPTORS, x, y) - READ(state, HORIZONTAL, x, y),
                before = OLD(RECEPTORS) - OLD(HORIZONTAL);
    UNROLL
    for (int side = 0; side < 2; ++side) {
        const Lanes passed = fading * (OLD(AMACRINE + side) + bipolar(now, side) - bipolar(before, side));
        WRITE(input, side, x, y, bipolar(now, side) + memory * OLD(BIPOLAR_MEANS + side));
        WRITE(state, AMACRINE + side, x, y, kept_if(passed > TINY, passed));
    }
}

// `parasols` has the spread amacrine cells, and then their own surroundings.
KERNEL void give_channels(IN(float, state), IN(float, parasols), int2 size, float detail_sensitivity,
                          float motion_sensitivity, OUT(float, parvo), OUT(float, magno)) {
    PLACE_LANES(size.x, size.y);
    const Lanes contrast = READ(state, RECEPTORS, x, y) - READ(state, HORIZONTAL, x, y);
    const Lanes detail =
        ganglion(bipolar(contrast, 0), READ(state, BIPOLAR_MEANS, x, y), detail_sensitivity) -
        ganglion(bipolar(contrast, 1), READ(state, BIPOLAR_MEANS + 1, x, y), detail_sensitivity);
    WRITE(parvo, 0, x, y, 255 * detail / (fabs(detail) + 255));
    WRITE(magno, 0, x, y,
          ganglion(READ(parasols, 0, x, y), READ(parasols, 2, x, y), motion_sensitivity) +
              ganglion(READ(parasols, 1, x, y), READ(parasols, 3, x, y), motion_sensitivity));
}
