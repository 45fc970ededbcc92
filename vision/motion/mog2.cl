// A model is planes of the frame's size, under each other: the number of modes, in bytes, and PLANES for each
// mode. Modes are in order of weight, and those not in use are not written. A last row starts with the number
// of frames.
#define MODES 5
#define USED(model, type) ((global type*)&AT(model, x / 4, y))[x % 4]
#define FRAMES(model) AT(model, 0, (1 + MODES * PLANES) * size.y)
// Four planes hold a mode's first four numbers side by side, and each further number has a plane of its own.
#define HEAD(model, mode, type) ((global type*)&AT(model, 0, (1 + (mode) * PLANES) * size.y + 4 * y))[x]
#define TAIL(model, mode, channel) AT(model, x, (3 + (mode) * PLANES + (channel)) * size.y + y)
#define FOR_CHANNELS(c) \
    UNROLL              \
    for (int c = 0; c < CHANNELS; ++c)

// The heaviest modes, up to this weight, are the background.
#define BACKGROUND 0.9f

typedef struct {
    float weight, variance, mean[PLANES - 2];
} Mode;

INLINE Mode read_mode(IN(float, model), int2 size, int x, int y, int index) {
    const float4 head = HEAD(model, index, const float4);
    Mode mode = {head.x, head.y, {head.z, head.w}};
    FOR_CHANNELS(c) if (c >= 2) mode.mean[c] = TAIL(model, index, c);
    return mode;
}

INLINE void write_mode(OUT(float, model), int2 size, int x, int y, int index, Mode mode) {
    HEAD(model, index, float4) = (float4)(mode.weight, mode.variance, mode.mean[0], mode.mean[1]);
    FOR_CHANNELS(c) if (c >= 2) TAIL(model, index, c) = mode.mean[c];
}

INLINE float distance_to(Mode mode, float gain, const float* colour) {
    float sum = 0;
    FOR_CHANNELS(c) sum += SQUARE(gain * mode.mean[c] - colour[c]);
    return sum;
}

// A shadow is a colour of the background at half to all of its brightness.
INLINE bool is_shadow(OUT(float, model), int2 size, int x, int y, int used, const float* colour,
                      float threshold) {
    float weight = 0;
    for (int m = 0; m < used && weight <= BACKGROUND; ++m) {
        const Mode mode = read_mode(PASS(model), size, x, y, m);
        float along = 0, length = 0;
        FOR_CHANNELS(c) along += colour[c] * mode.mean[c], length += SQUARE(mode.mean[c]);
        if (length == 0) return false;
        const float gain = along / length;
        if (along <= length && along >= 0.5f * length &&
            distance_to(mode, gain, colour) < threshold * mode.variance * gain * gain)
            return true;
        weight += mode.weight;
    }
    return false;
}

// The modes are read twice, so that only two are in registers at a time.
KERNEL void subtract(FUSED(frame), int2 size, IN(float, old), int has_old, int history, float threshold,
                     int finds_shadows, float given_rate, OUT(float, model), FUSED(mask)) {
    PLACE(size.x, size.y);
    float colour[CHANNELS], frames = 1;
    uchar pixel[CHANNELS];
    LOAD(frame, x, y, pixel);
    FOR_CHANNELS(c) colour[c] = pixel[c];
    Mode mode = {0}, own = {0};
    int used = 0;
    if (has_old) {
        frames += FRAMES(old);
        used = min((int)USED(old, const uchar), MODES);
        mode = read_mode(PASS(old), size, x, y, 0);
    }
    if (x == 0 && y == 0) FRAMES(model) = frames;
    const float rate = given_rate >= 0 && has_old ? given_rate : 1 / fmin(2 * frames, (float)history),
                least = rate * 0.05f;

    // The first mode that fits the colour is its own, and learns from it.
    bool is_background = false;
    int found = -1;
    float total = 0;
    for (int m = 0; m < used; ++m) {
        if (m > 0) mode = read_mode(PASS(old), size, x, y, m);
        mode.weight = (1 - rate) * mode.weight - least;
        const float apart = distance_to(mode, 1, colour);
        is_background |= found < 0 && total < BACKGROUND && apart < threshold * mode.variance;
        if (found < 0 && apart < 9 * mode.variance) mode.weight += rate, own = mode, found = m;
        if (mode.weight < least)
            --used;
        else
            total += mode.weight;
    }
    const float scale = total > FLT_EPSILON ? 1 / total : 0;
    float room = 1;
    if (found >= 0) {
        const float share = rate / own.weight;
        own.variance =
            clamp(own.variance + share * (distance_to(own, 1, colour) - own.variance), 4.0f, 75.0f);
        FOR_CHANNELS(c) own.mean[c] -= share * (own.mean[c] - colour[c]);
        own.weight *= scale;
    } else if (rate > 0) {
        used = min(used + 1, MODES);
        found = used - 1;
        room = 1 - rate;
        own.weight = used == 1 ? 1 : rate;
        own.variance = 15;
        FOR_CHANNELS(c) own.mean[c] = colour[c];
    }

    // It moves ahead of those that weigh no more.
    int place = found;
    for (int m = 0; m < used; ++m) {
        if (m == found) continue;
        mode = read_mode(PASS(old), size, x, y, m);
        mode.weight = (1 - rate) * mode.weight - least;
        mode.weight = mode.weight < least ? 0 : mode.weight * scale * room;
        if (m < place && mode.weight <= own.weight) place = m;
        write_mode(PASS(model), size, x, y, m >= place && m < found ? m + 1 : m, mode);
    }
    if (found >= 0) write_mode(PASS(model), size, x, y, place, own);
    USED(model, uchar) = used;
    uchar label = is_background                                                                  ? 0
                  : finds_shadows && is_shadow(PASS(model), size, x, y, used, colour, threshold) ? 127
                                                                                                 : 255;
    STORE(mask, x, y, &label);
}
