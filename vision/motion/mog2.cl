// A model is planes of the frame's size, under each other: the number of modes, and for each mode its weight,
// its variance and its mean. Modes are in order of weight, and those not in use are not written. A last row
// starts with the number of frames.
#define MODES 5
#define PLANE(model, index) AT(model, x, (index) * size.y + y)
#define FIELD(model, mode, field) PLANE(model, 1 + (mode) * (2 + CHANNELS) + (field))
#define FRAMES(model) AT(model, 0, (1 + MODES * (2 + CHANNELS)) * size.y)
#define FOR_CHANNELS(c) \
    UNROLL              \
    for (int c = 0; c < CHANNELS; ++c)
#define FOR_MODES(m)                \
    UNROLL                          \
    for (int m = 0; m < MODES; ++m) \
        if (m < used)

// The heaviest modes, up to this weight, are the background.
#define BACKGROUND 0.9f

typedef struct {
    float weight, variance, mean[CHANNELS];
} Mode;

// Moves a mode ahead of those that weigh no more.
INLINE void promote(Mode* modes, int from) {
    UNROLL
    for (int i = MODES - 1; i > 0; --i) {
        if (i != from || modes[i].weight < modes[i - 1].weight) continue;
        const Mode passed = modes[i - 1];
        modes[i - 1] = modes[i];
        modes[i] = passed;
        --from;
    }
}

INLINE float distance_to(const Mode* mode, float gain, const float* colour) {
    float sum = 0;
    FOR_CHANNELS(c) sum += SQUARE(gain * mode->mean[c] - colour[c]);
    return sum;
}

// A shadow is a colour of the background at half to all of its brightness.
INLINE bool is_shadow(const Mode* modes, int used, const float* colour, float threshold) {
    float weight = 0;
    FOR_MODES(m) {
        float along = 0, length = 0;
        FOR_CHANNELS(c) along += colour[c] * modes[m].mean[c], length += SQUARE(modes[m].mean[c]);
        if (length == 0) return false;
        const float gain = along / length;
        if (along <= length && along >= 0.5f * length &&
            distance_to(modes + m, gain, colour) < threshold * modes[m].variance * gain * gain)
            return true;
        weight += modes[m].weight;
        if (weight > BACKGROUND) return false;
    }
    return false;
}

kernel void subtract(IN(uchar, frame), int2 size, IN(float, old), int has_old, int history, float threshold,
                     int finds_shadows, float given_rate, OUT(float, model), OUT(uchar, mask)) {
    PLACE(size.x, size.y);
    const float frames = has_old ? FRAMES(old) + 1 : 1;
    if (x == 0 && y == 0) FRAMES(model) = frames;
    const float rate = given_rate >= 0 && has_old ? given_rate : 1 / fmin(2 * frames, (float)history),
                least = rate * 0.05f;
    float colour[CHANNELS];
    FOR_CHANNELS(c) colour[c] = AT(frame, CHANNELS * x + c, y);
    Mode modes[MODES] = {0};
    int used = has_old ? clamp(convert_int_sat(PLANE(old, 0)), 0, MODES) : 0;
    FOR_MODES(m) {
        modes[m].weight = FIELD(old, m, 0);
        modes[m].variance = FIELD(old, m, 1);
        FOR_CHANNELS(c) modes[m].mean[c] = FIELD(old, m, 2 + c);
    }

    bool is_background = false, fits = false;
    float total = 0;
    FOR_MODES(m) {
        Mode* const mode = modes + m;
        mode->weight = (1 - rate) * mode->weight - least;
        const float apart = distance_to(mode, 1, colour);
        is_background = is_background || (!fits && total < BACKGROUND && apart < threshold * mode->variance);
        const bool learns = !fits && apart < 9 * mode->variance;
        if (learns) {
            mode->weight += rate;
            const float share = rate / mode->weight;
            FOR_CHANNELS(c) mode->mean[c] -= share * (mode->mean[c] - colour[c]);
            mode->variance = clamp(mode->variance + share * (apart - mode->variance), 4.0f, 75.0f);
        }
        if (mode->weight < least) mode->weight = 0, --used;
        total += mode->weight;
        if (learns) promote(modes, m);
        fits = fits || learns;
    }
    const float scale = total > FLT_EPSILON ? 1 / total : 0;
    FOR_MODES(m) modes[m].weight *= scale;

    if (!fits && rate > 0) {
        used = min(used + 1, MODES);
        FOR_MODES(m) {
            modes[m].weight *= 1 - rate;
            if (m + 1 < used) continue;
            modes[m].weight = used == 1 ? 1 : rate;
            modes[m].variance = 15;
            FOR_CHANNELS(c) modes[m].mean[c] = colour[c];
        }
        promote(modes, used - 1);
    }

    PLANE(model, 0) = used;
    FOR_MODES(m) {
        FIELD(model, m, 0) = modes[m].weight;
        FIELD(model, m, 1) = modes[m].variance;
        FOR_CHANNELS(c) FIELD(model, m, 2 + c) = modes[m].mean[c];
    }
    AT(mask, x, y) = is_background                                                ? 0
                     : finds_shadows && is_shadow(modes, used, colour, threshold) ? 127
                                                                                  : 255;
}
