// What both floods of Canny's hysteresis share. They work on a bit for each pixel, in runs of 32.
//
// `bits` has two words for each run: the edges that a flood may pass, and those that it starts from.
// `state` holds a word of further edges reached for each run, and then a link for each tile: those that wait
// to be flooded again form a list that ends in END.
#define END (-1)
#define STATE(index) &AT(state, index, 0)

INLINE uint widened(uint word) {
    return word | word << 1 | word >> 1;
}

// The edges that touch `near`, and more of their runs: an addition carries to a run's upper end.
INLINE uint along(uint near, uint edges) {
    uint seeds = widened(near) & edges;
    seeds |= ((edges + seeds) ^ edges) & edges;
    seeds |= seeds >> 1 & edges;
    return seeds | (seeds >> 2 & edges & edges >> 1);
}

// The lowest bits of four bytes, side by side.
#define GATHERED(word) (((word) & 0x01010101u) * 0x10204080u >> 28)

// All the edges of a run, and its strong ones.
INLINE uint2 packed(IN(uint4, marks), int width, int x, int y) {
    uint weak = 0, strong = 0;
    UNROLL
    for (int half_run = 0; half_run < 2; ++half_run) {
        const uint4 words = AT(marks, min(2 * x + half_run, (width - 1) / 16), y);
        const uint4 low = GATHERED(words) << (uint4)(0, 4, 8, 12), high = GATHERED(words >> 1)
                                                                          << (uint4)(0, 4, 8, 12);
        weak |= (low.x | low.y | low.z | low.w) << 16 * half_run;
        strong |= (high.x | high.y | high.z | high.w) << 16 * half_run;
    }
    return (uint2)(weak | strong, strong) & ~0u >> max(32 * x + 32 - width, 0);
}
