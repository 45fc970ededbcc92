// The fast Fourier transform of lines that lie in a workspace. It runs in place, a stage for each factor of
// the length, so a work-item writes only the points that it has read, and the stages need no second buffer.

// On a CPU one work-item does all of a tile, with a line in each lane. On a GPU a work-group shares the tile,
// whose 2^shift lines are interleaved.
#if IS_SERIAL
#define WORKER 0
#define WORKERS 1
#undef SYNC
#define SYNC
#else
#define WORKER ((int)get_local_id(0))
#define WORKERS ((int)get_local_size(0))
#endif
#define FOR_SHARE(i, count) for (int i = WORKER; i < (count); i += WORKERS)

typedef VECTOR_OF(Scalar, 2) Factor;

typedef struct __attribute__((aligned(2 * sizeof(Lanes)))) {
    Lanes re, im;
} Complex;

INLINE Complex complex_of(Lanes re, Lanes im) {
    const Complex z = {re, im};
    return z;
}

INLINE Complex plus(Complex a, Complex b) {
    return complex_of(a.re + b.re, a.im + b.im);
}

INLINE Complex minus(Complex a, Complex b) {
    return complex_of(a.re - b.re, a.im - b.im);
}

INLINE Complex conjugate(Complex z) {
    return complex_of(z.re, -z.im);
}

INLINE Complex times_minus_i(Complex z) {
    return complex_of(z.im, -z.re);
}

// total + z * weight
INLINE Complex add_scaled(Complex total, Complex z, Scalar weight) {
    return complex_of(multiply_add(z.re, weight, total.re), multiply_add(z.im, weight, total.im));
}

INLINE Complex times(Complex z, Lanes re, Lanes im) {
    return complex_of(multiply_add(z.re, re, -(z.im * im)), multiply_add(z.re, im, z.im * re));
}

#define HAS_RADIX(number) (RADICES >> number & 1)
#define LARGEST_RADIX (HAS_RADIX(15) ? 15 : HAS_RADIX(13) ? 13 : HAS_RADIX(9) ? 9 : 8)

// Where the ith of a tile's points lies. With a length that many twos divide, work-items that run in step
// would meet in one bank of local memory, so each run of 16 points is shuffled in its own way.
INLINE int swizzled(int i) {
    return SWIZZLES ? i ^ ((i >> 4 ^ i >> 8) & 15) : i;
}

INLINE void butterfly_of_2(Complex* a, Complex* b) {
    const Complex sum = plus(*a, *b);
    *b = minus(*a, *b);
    *a = sum;
}

INLINE void butterfly_of_4(Complex* z) {
    butterfly_of_2(z, z + 2);
    butterfly_of_2(z + 1, z + 3);
    const Complex even = z[2], odd = times_minus_i(z[3]);
    z[2] = minus(z[0], z[1]);
    z[0] = plus(z[0], z[1]);
    z[1] = plus(even, odd);
    z[3] = minus(even, odd);
}

INLINE void butterfly_of_8(Complex* z, Scalar root_of_half) {
    Complex even[4] = {z[0], z[2], z[4], z[6]}, odd[4] = {z[1], z[3], z[5], z[7]};
    butterfly_of_4(even);
    butterfly_of_4(odd);
    // These are the turns by one, two and three eighths, but for their lengths.
    odd[1] = plus(odd[1], times_minus_i(odd[1]));
    odd[2] = times_minus_i(odd[2]);
    odd[3] = minus(times_minus_i(odd[3]), odd[3]);
    UNROLL_FULLY
    for (int k = 0; k < 4; ++k) {
        z[k] = k % 2 == 0 ? plus(even[k], odd[k]) : add_scaled(even[k], odd[k], root_of_half);
        z[k + 4] = k % 2 == 0 ? minus(even[k], odd[k]) : add_scaled(even[k], odd[k], -root_of_half);
    }
}

// The frequencies k and radix - k share their products. `roots` has the first half of the roots of unity.
INLINE void odd_butterfly(Complex* z, int radix, const Factor* roots) {
    Complex sums[LARGEST_RADIX / 2 + 1], differences[LARGEST_RADIX / 2 + 1];
    const Complex first = z[0];
    UNROLL_FULLY
    for (int j = 1; j <= radix / 2; ++j) {
        sums[j] = plus(z[j], z[radix - j]);
        differences[j] = minus(z[j], z[radix - j]);
        z[0] = plus(z[0], sums[j]);
    }
    UNROLL_FULLY
    for (int k = 1; k <= radix / 2; ++k) {
        Complex cosines = add_scaled(first, sums[1], roots[k].x);
        Complex sines = complex_of(differences[1].re * roots[k].y, differences[1].im * roots[k].y);
        UNROLL_FULLY
        for (int j = 2; j <= radix / 2; ++j) {
            const int turn = j * k % radix;
            const Factor root = roots[2 * turn < radix ? turn : radix - turn];
            cosines = add_scaled(cosines, sums[j], root.x);
            sines = add_scaled(sines, differences[j], 2 * turn < radix ? root.y : -root.y);
        }
        z[k] = minus(cosines, times_minus_i(sines));
        z[radix - k] = plus(cosines, times_minus_i(sines));
    }
}

// One step of the transform, as fft_plan.hpp describes it.
typedef struct {
    int radix, stride, first_factor;
} Stage;

INLINE void twiddle(Complex* z, int radix, global const Factor* twiddles, int stride) {
    UNROLL_FULLY
    for (int k = 1; k < radix; ++k) {
        const Factor factor = twiddles[(k - 1) * stride];
        z[k] = times(z[k], factor.x, factor.y);
    }
}

// Decimation in frequency twiddles after each butterfly, and decimation in time before it.
INLINE void run_stage(SHARED Complex* points, int count, int shift, int radix, Stage stage,
                      global const Factor* factors, bool in_time) {
    Factor roots[LARGEST_RADIX / 2 + 1] = {(Factor)(1, 0)};
    UNROLL_FULLY
    for (int k = 1; k <= radix / 2; ++k) roots[k] = factors[stage.first_factor + k];
    const int apart = stage.stride << shift, advance = WORKERS % apart;
    int offset = WORKER % apart;
    FOR_SHARE(butterfly, count / radix << shift) {
        const int first = radix * butterfly - (radix - 1) * offset;
        global const Factor* const twiddles = factors + stage.first_factor + radix + (offset >> shift);
        Complex z[LARGEST_RADIX];
        UNROLL_FULLY
        for (int k = 0; k < radix; ++k) z[k] = points[swizzled(first + k * apart)];
        if (in_time && stage.stride > 1) twiddle(z, radix, twiddles, stage.stride);
        if (radix == 2) butterfly_of_2(z, z + 1);
        if (radix == 4) butterfly_of_4(z);
        if (radix == 8) butterfly_of_8(z, roots[1].x);
        if (radix % 2 == 1) odd_butterfly(z, radix, roots);
        if (!in_time && stage.stride > 1) twiddle(z, radix, twiddles, stage.stride);
        UNROLL_FULLY
        for (int k = 0; k < radix; ++k) points[swizzled(first + k * apart)] = z[k];
        offset += advance;
        if (offset >= apart) offset -= apart;
    }
}

INLINE void run_any_stage(SHARED Complex* points, int count, int shift, Stage stage,
                          global const Factor* factors, bool in_time) {
#define RUN_IF(number) \
    if (stage.radix == number) run_stage(points, count, shift, number, stage, factors, in_time)
    RUN_IF(8);
    RUN_IF(4);
    RUN_IF(2);
    RUN_IF(3);
    RUN_IF(5);
#if HAS_RADIX(9)
    RUN_IF(9);
#endif
#if HAS_RADIX(15)
    RUN_IF(15);
#endif
#if HAS_RADIX(13)
    RUN_IF(7);
    RUN_IF(11);
    RUN_IF(13);
#endif
    SYNC;
}

// The longest block of a stage that stays in a CPU's first cache.
INLINE int cached_block(int count, global const Stage* stages) {
    while (IS_SERIAL && count > 16384 / sizeof(Complex)) count = stages++->stride;
    return count;
}

// In frequency, it takes the points in order and leaves them with their digits reversed. In time, it takes
// them that way and leaves them in order. Both are forward transforms. A CPU goes depth first: it takes a
// block through all its stages before it turns to the next.
INLINE void run_stages(SHARED Complex* points, int count, int shift, global const Stage* stages,
                       int stage_count, global const Factor* factors, bool in_time) {
    const int cached = cached_block(count, stages);
    for (int done = 0; done < count; done += cached) {
        for (int i = 0; i < stage_count; ++i) {
            const Stage stage = stages[in_time ? stage_count - 1 - i : i];
            const int block = max(stage.radix * stage.stride, cached),
                      start = in_time ? done + cached - block : done;
            if (!IS_SERIAL || start % block == 0)
                run_any_stage(points + start, block, shift, stage, factors, in_time);
        }
    }
}
