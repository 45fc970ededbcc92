// Zivkovic and van der Heijden's background model. Each pixel has three memories of SAMPLES colours, which
// reach ever farther back. A sample is a word: three bytes of colour, and then whether it counted as
// background. Each is a plane of the model, and a last row has the number of frames and a clock for each
// memory.
#define SAMPLES 7
// So many near samples make a colour background.
#define NEIGHBOURS 2

// A memory is a ring, and takes one sample in each period.
typedef struct {
    int period, frame, periods;
} Clock;

#define FRAMES(model) AT(model, 0, size.y)
#define CLOCK(model, memory) *(global Clock*)SPAN(model, 1 + 3 * (memory), size.y, 3)

// The memories reach back as far as a fading average keeps 70%, 40% and 10% of a frame.
KERNEL void advance_clocks(IN(int, old), int has_old, int2 size, int history, float given_rate,
                           OUT(int, model)) {
    PLACE(1, 1);
    const int frames = FRAMES(model) = has_old ? min(FRAMES(old), INT_MAX / 2 - 1) + 1 : 1;
    const float rate = given_rate >= 0 && has_old ? given_rate : 1.0f / min(2 * frames, history),
                kept[3] = {0.7f, 0.4f, 0.1f};
    for (int memory = 0, reached = 0; memory < 3; ++memory) {
        const int reach = (int)fmin(log(kept[memory]) / log1p(-fmax(rate, 1e-8f)), 1e8f) + 1;
        Clock clock = {1, 0, 0};
        if (has_old) clock = CLOCK(old, memory);
        if (rate > 0 && ++clock.frame >= clock.period)
            clock.frame = 0, clock.periods = (clock.periods + 1) % (SAMPLES << 20);
        // A period keeps its length once it has begun, or some pixels would take two samples in it.
        const int period = max(reach - reached, 0) / SAMPLES + 1;
        clock.period = clock.frame == 0 ? period : clock.period;
        CLOCK(model, memory) = clock;
        reached = reach;
    }
}

INLINE Lanes channel_of(Ints sample, int channel) {
    return TO_LANES(sample >> 8 * channel & 255);
}

// Each pixel takes its sample at a moment of its own in the period.
INLINE Ints is_due(Clock clock, int memory, int x, int y) {
    Ints mixed = (COLUMNS * 1103 + y * 2411 + (clock.periods * 3 + memory) % 8191 * 3571) & 0x7fff;
    mixed = (mixed ^ mixed >> 7) * 20077 & 0x7fff;
    mixed = (mixed ^ mixed >> 8) * 12345 & 0x7fff;
    return TO_INTS(TO_LANES(mixed ^ mixed >> 7) * (clock.period / 32768.0f)) == clock.frame;
}

// A shadow is a colour of the background at half to all of its brightness.
INLINE Ints is_shadow(const Ints* samples, const Lanes* colour, float threshold) {
    Ints count = 0;
    UNROLL
    for (int i = 0; i < 3 * SAMPLES; ++i) {
        Lanes along = 0, length = 0, own = 0;
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) {
            const Lanes level = channel_of(samples[i], c);
            along += level * colour[c], length += level * level, own += colour[c] * colour[c];
        }
        const Ints fits = along <= length && 2 * along >= length &&
                          (own * length - along * along) * length < threshold * along * along;
        count += fits ? samples[i] >> 24 : (Ints)0;
    }
    return count >= NEIGHBOURS;
}

KERNEL void subtract_samples(IN(float, frame), int2 size, IN(float, old), int has_old, float threshold,
                             int finds_shadows, int learns, OUT(float, model), OUT(float, mask)) {
    PLACE_LANES(size.x, size.y);
    const Ints own = AS_INTS(READ(frame, 0, x, y));
    const Lanes colour[3] = {channel_of(own, 0), channel_of(own, 1), channel_of(own, 2)};
    Ints samples[3 * SAMPLES], near = 0, near_background = 0;
    UNROLL
    for (int i = 0; i < 3 * SAMPLES; ++i) {
        samples[i] = has_old ? AS_INTS(READ(old, i, x, y)) : 0;
        Lanes apart = 0;
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) apart += SQUARE(channel_of(samples[i], c) - colour[c]);
        near += apart < threshold ? (Ints)1 : (Ints)0;
        near_background += apart < threshold ? samples[i] >> 24 : (Ints)0;
    }
    Lanes label = kept_if(near_background < NEIGHBOURS, 255);
    if (finds_shadows && count_of(label > 0) > 0)
        label = label > 0 && is_shadow(samples, colour, threshold) ? (Lanes)127 : label;
    WRITE(mask, 0, x, y, label);
    // A memory takes the oldest sample of the one before it.
    Ints offered = own | (near >= NEIGHBOURS ? (Ints)(1 << 24) : (Ints)0);
    UNROLL
    for (int memory = 0; memory < 3; ++memory) {
        const Clock clock = CLOCK(model, memory);
        const Ints takes = learns ? is_due(clock, memory, x, y) : 0, incoming = offered;
        UNROLL
        for (int i = 0; i < SAMPLES; ++i) {
            const Ints sample = samples[memory * SAMPLES + i];
            const bool is_oldest = i == clock.periods % SAMPLES;
            if (is_oldest) offered = sample;
            WRITE(model, memory * SAMPLES + i, x, y,
                  AS_LANES(is_oldest ? (takes != 0 ? incoming : sample) : sample));
        }
    }
}
