// Each of these gives the bytes of pixel `x`, which is `pair` or the one after it, in the low bytes of a
// word. Both pixels load the same memory, which the compiler then loads once. `row` is the offset of an
// aligned row.

// A CPU gathers a word as fast as a byte, at any address. These are for pixels of up to 2 bytes, and up to 4.
INLINE uint from_small_pair(const global uchar* data, int row, int pitch, int pair, int x, int bytes) {
    typedef uint __attribute__((aligned(1))) Word;
    const int first = min(pair * bytes, pitch - 4);
    return *(const global Word*)(data + (int)(row + (uint)first)) >> 8 * (x * bytes - first);
}

INLINE uint from_large_pair(const global uchar* data, int row, int pitch, int pair, int x, int bytes) {
    typedef ulong __attribute__((aligned(1))) Word;
    const int first = min(pair * bytes, pitch - 8);
    return *(const global Word*)(data + (int)(row + (uint)first)) >> 8 * (x * bytes - first);
}

// The 32 bits that start `shift` bits into `low`. Only the last five bits of `shift` count.
INLINE uint funnel(uint low, uint high, uint shift) {
#ifdef __NV_CL_C_VERSION
    return upsample(high, low) >> (shift & 31);
#else
    return low >> shift | high << 1 << ~shift;
#endif
}

// A GPU loads only aligned words. Two pixels of three bytes lie in two of them, or in three.
INLINE uint from_pair_of_three(const global uchar* data, int row, int pair, int x) {
    const int first = row + 3 * pair;
    const global uint* words = (const global uint*)(data + (first & ~3));
    const uint low = funnel(words[0], words[1], 8 * first);
    const uint high = funnel(words[1], words[1 + ((first & 3) == 3)], 8 * first);
    return x == pair ? low : funnel(low, high, 24);
}
