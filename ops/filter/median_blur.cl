INLINE void order(T* low, T* high) {
    const T a = *low, b = *high;
    *low = a < b ? a : b;
    *high = a < b ? b : a;
}

// Of more than half the samples, neither the least nor the greatest can be the median: drop both, and take
// one more.
INLINE T by_elimination(Window src, const int side) {
    const int count = side * side, held = count / 2 + 2;
    T kept[14];
    UNROLL
    for (int i = 0; i < held - 1; ++i) kept[i] = at(src, i % side - side / 2, i / side - side / 2);
    UNROLL
    for (int next = held - 1; next < count; ++next) {
        const int first = next - (held - 1);
        kept[held - 1] = at(src, next % side - side / 2, next / side - side / 2);
        UNROLL
        for (int i = 0; i < held; ++i)
            if (i > first) order(&kept[first], &kept[i]);
        UNROLL
        for (int i = 0; i < held - 1; ++i)
            if (i > first) order(&kept[i], &kept[held - 1]);
    }
    return kept[held - 2];
}

// An unsigned number that sorts as the sample does, and back.
#if T_IS_FLOAT
#define KEY(sample) (as_uint(sample) ^ (as_int(sample) >> 31 | 0x80000000u))
#define SAMPLE(key) as_float(key ^ (~as_int(key) >> 31 | 0x80000000u))
#else
#define KEY(sample) ((uint)sample - (uint)T_MIN)
#define SAMPLE(key) (T)(key + (uint)T_MIN)
#endif

// Finds the median bit by bit: it is the greatest key that at most half the samples lie under.
INLINE T by_bisection(Window src, const int side) {
    uint key = 0;
    _Pragma("unroll 1") for (uint bit = 1u << (8 * sizeof(T) - 1); bit > 0; bit >>= 1) {
        int under = 0;
        UNROLL
        for (int y = -side / 2; y <= side / 2; ++y) {
            UNROLL
            for (int x = -side / 2; x <= side / 2; ++x) under += KEY(at(src, x, y)) < (key | bit);
        }
        if (under <= side * side / 2) key |= bit;
    }
    return SAMPLE(key);
}

/// The median of a square window.
/// @opencv medianBlur
/// @window src radius=ksize/2 is=median border=replicate
/// @param ksize range=1..255 parity=odd  The side of the window.
OP T median_blur(Window src, int ksize) {
    if (ksize == 1) return at(src, 0, 0);
    return ksize == 3   ? by_elimination(src, 3)
           : ksize == 5 ? by_elimination(src, 5)
                        : by_bisection(src, ksize);
}
