// Two samples of up to 16 bits in one register. `NVIDIA_GENERATION` comes from the schedule.

INLINE uint pair_of(uint low, uint high) {
    return pick_bytes(low, high, 0x5410);
}

// The bytes at `low` and `high` of some words; the two are an even distance apart.
INLINE uint pair_of_bytes(const uint* words, int low, int high) {
    const uint halves =
        pick_bytes(words[low / 4], words[high / 4], 0x5410 + (low & 2) * 0x11 + (high & 2) * 0x1100);
    return low & 1 ? pick_bytes(halves, 0, 0x4341) : halves & 0x00ff00ff;
}

// Sample `i` of a row whose `count` pairs have their halves `apart` samples apart.
INLINE int sample_of(const uint* pairs, int i, int count, int apart) {
    return i < count - (count - apart) / 2 ? pairs[i] & 0xffff : pairs[i - apart] >> 16;
}

#if defined(__NV_CL_C_VERSION) && NVIDIA_GENERATION >= 9
#define EXTREME(kind)                                                \
    uint result;                                                     \
    asm(#kind ".u16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b)); \
    return result
#else
#define EXTREME(kind) return as_uint(kind(as_ushort2(a), as_ushort2(b)))
#endif

INLINE uint pair_min(uint a, uint b) {
    EXTREME(min);
}

INLINE uint pair_max(uint a, uint b) {
    EXTREME(max);
}
