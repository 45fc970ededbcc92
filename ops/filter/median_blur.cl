// What a sample is sorted as. Floats go by their bits, so that a NaN has its place too.
#if T_IS_FLOAT
typedef int Rank;
#define FLIPPED(bits) ((bits) ^ ((bits) >> 31 & INT_MAX))
#define RANK(sample) FLIPPED(as_int(sample))
#define SAMPLE(rank) as_float(FLIPPED(rank))
#define LEAST_RANK INT_MIN
#else
typedef T Rank;
#define RANK(sample) (sample)
#define SAMPLE(rank) (rank)
#define LEAST_RANK T_MIN
#endif

INLINE void order(Rank* low, Rank* high) {
    const Rank a = *low, b = *high;
    *low = a < b ? a : b;
    *high = a < b ? b : a;
}

// Sorts three or five that lie `step` apart.
INLINE void sort_line(Rank* first, const int step, const int count) {
#define ORDER(a, b) order(first + a * step, first + b * step)
    if (count == 3) {
        ORDER(0, 1), ORDER(1, 2), ORDER(0, 1);
    } else {
        ORDER(0, 1), ORDER(3, 4), ORDER(2, 4), ORDER(2, 3), ORDER(1, 4);
        ORDER(0, 3), ORDER(0, 2), ORDER(1, 3), ORDER(1, 2);
    }
}

// Sorts the columns, which neighbours share, and then the rows. That leaves the median on the rising
// diagonal or, of 25, beside it. The compiler drops what does not lead there.
INLINE T by_sorting(Window src, const int side) {
    Rank square[25];
    UNROLL
    for (int i = 0; i < side * side; ++i) {
        const T sample = at(src, i % side - side / 2, i / side - side / 2);
        square[i] = RANK(sample);
    }
    UNROLL
    for (int x = 0; x < side; ++x) sort_line(square + x, side, side);
    UNROLL
    for (int y = 0; y < side; ++y) sort_line(square + y * side, 1, side);
    sort_line(square + side - 1, side - 1, side);
    Rank* const middle = square + side * side / 2;
    if (side == 5) {
        // The greatest of the diagonal before and the least of the one after come beside the middle.
        order(square + 3, middle - 1), order(square + 7, middle - 1), order(square + 15, middle - 1);
        order(middle + 1, square + 9), order(middle + 1, square + 17), order(middle + 1, square + 21);
        sort_line(middle - 1, 1, 3);
    }
    return SAMPLE(*middle);
}

// Finds the median bit by bit: it is the greatest rank that at most half the samples lie under.
INLINE T by_bisection(Window src, const int side) {
    uint found = 0;
    _Pragma("unroll 1") for (uint bit = 1u << (8 * sizeof(T) - 1); bit > 0; bit >>= 1) {
        int under = 0;
        UNROLL
        for (int y = -side / 2; y <= side / 2; ++y) {
            UNROLL
            for (int x = -side / 2; x <= side / 2; ++x) {
                const T sample = at(src, x, y);
                under += (uint)RANK(sample) - (uint)LEAST_RANK < (found | bit);
            }
        }
        if (under <= side * side / 2) found |= bit;
    }
    const Rank median = found + (uint)LEAST_RANK;
    return SAMPLE(median);
}

/// The median of a square window.
/// @opencv medianBlur
/// @window src radius=ksize/2 is=median border=replicate
/// @param ksize range=1..255 parity=odd  The side of the window.
OP T median_blur(Window src, int ksize) {
    if (ksize == 1) return at(src, 0, 0);
    return ksize == 3 ? by_sorting(src, 3) : ksize == 5 ? by_sorting(src, 5) : by_bisection(src, ksize);
}
