// Each of these gives the bytes of pixel `x`, which is `pair` or the one after it, in the low bytes of a
// word. Both pixels load the same memory, which the compiler then loads once. The row is aligned, and `row`
// is its offset.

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

// A GPU loads only aligned words. Two pixels of three bytes lie in two of them, or in three, from `start` on.
INLINE uint from_pair_of_three(const global uchar* start, int pair, int x) {
    const global uint* words = (const global uint*)start;
    const uint skipped = 3 * pair & 3;
    const uint low = funnel(words[0], words[1], 8 * skipped);
    const uint high = funnel(words[1], words[1 + (skipped == 3)], 8 * skipped);
    return x == pair ? low : funnel(low, high, 24);
}
