// For whole kernels that keep numbers of the type `Scalar` side by side in `LANES` lanes: 1 on a GPU, and a
// vector register's worth on a CPU.

#define PASTE(a, b) a##b
#define VECTOR_OF(type, lanes) PASTE(type, lanes)
#if LANES == 1
typedef Scalar Lanes;
#else
typedef VECTOR_OF(Scalar, LANES) Lanes;
#endif

// A plain "unroll" would unroll in part, before inlining shows the count.
#ifdef __clang__
#define UNROLL_FULLY _Pragma("clang loop unroll(full)")
#else
#define UNROLL_FULLY _Pragma("unroll")
#endif

// It rounds as `add_product` does.
INLINE Lanes multiply_add(Lanes a, Lanes b, Lanes sum) {
    ADD_PRODUCT;
}

#if LANES > 1
// Each round parts the even lanes from the odd ones or, which is faster for narrow ones, does the reverse.
INLINE void transpose_square(Lanes* square) {
    UNROLL_FULLY
    for (int round = 1; round < LANES; round *= 2) {
        Lanes mixed[LANES];
        UNROLL_FULLY
        for (int i = 0; i < LANES / 2; ++i) {
            if (sizeof(Scalar) >= 4) {
                mixed[i] = (Lanes)(square[2 * i].even, square[2 * i + 1].even);
                mixed[i + LANES / 2] = (Lanes)(square[2 * i].odd, square[2 * i + 1].odd);
                continue;
            }
            const Lanes upper = square[i], lower = square[i + LANES / 2];
            Lanes left = upper, right = lower;
            left.even = upper.lo, left.odd = lower.lo;
            right.even = upper.hi, right.odd = lower.hi;
            mixed[2 * i] = left, mixed[2 * i + 1] = right;
        }
        UNROLL_FULLY
        for (int i = 0; i < LANES; ++i) square[i] = mixed[i];
    }
}
#endif

#if LANES > 1
// For each lane of the next vector, the last lane of its channel in this one.
INLINE Lanes last_of_channels(Lanes v, int channels) {
    Lanes moved;
    UNROLL_FULLY
    for (int i = 0; i < LANES; ++i) moved[i] = v[LANES - channels + i % channels];
    return moved;
}

// The running sums of interleaved channels, of which there are at most LANES. `carry` starts as zeros, and
// goes from one vector to the next. Each round adds the lanes from twice as far. If LLVM knew that `zeros`
// are such, it would shift with an instruction that waits for its last result on an AMD processor.
INLINE Lanes running_sum(Lanes v, int channels, Lanes* carry, Lanes zeros) {
    Lanes moved;
    UNROLL_FULLY
    for (int apart = channels; apart < LANES; apart *= 2) {
        UNROLL_FULLY
        for (int i = 0; i < LANES; ++i) moved[i] = i < apart ? zeros[LANES + i - apart] : v[i - apart];
        v += moved;
    }
    const Lanes sums = v + *carry;
    // If each channel keeps its lanes, the next vector need not wait for a permutation.
    *carry =
        LANES % channels == 0 ? *carry + last_of_channels(v, channels) : last_of_channels(sums, channels);
    return sums;
}
#endif
