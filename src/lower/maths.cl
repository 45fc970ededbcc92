// Maths functions for the built-in operators. PoCL's own keep a loop from working on several pixels at once,
// so there they are polynomials with no branch. A blank line ends each definition, as in the prelude.

#if (defined(__x86_64__) || defined(__aarch64__)) && defined(cl_khr_fp64)
#define HAS_SCALAR_MATHS 1
#else
#define HAS_SCALAR_MATHS 0
#endif

#ifdef __AVX512F__
#define HAS_AVX512 1
#else
#define HAS_AVX512 0
#endif

// Written as numbers, these would be floats.
#define LOG2_OF_E as_double(0x3ff71547652b82feUL)

#define LOG_OF_2 as_double(0x3fe62e42fefa39efUL)

#define TWO_OVER_PI as_double(0x3fe45f306dc9c883UL)

// Splits a positive number into a power of two and the factor that is left, which lies within sqrt(2) of 1.
INLINE float factor_near_one(float v, int* exponent) {
    const bool is_denormal = v < FLT_MIN;
    const uint bits = as_uint(is_denormal ? v * 0x1p24f : v);
    const int shift = as_int(bits - as_uint(M_SQRT1_2_F)) >> 23;
    *exponent = shift - (is_denormal ? 24 : 0);
    return as_float(bits - ((uint)shift << 23));
}

// log(m) is 2 atanh(s), where s = (m - 1) / (m + 1).
INLINE float lanewise_log(float v) {
#if HAS_SCALAR_MATHS
    int exponent;
    const float past = factor_near_one(v, &exponent) - 1, s = past / (past + 2), z = s * s;
    const float rest =
        z * add_product(2.0f / 3, z, add_product(2.0f / 5, z, add_product(2.0f / 7, z, 2.0f / 9)));
    // The high part of log(2) has few bits, so that its product is exact.
    const float sum = exponent * 0.693359375f + (past - (s * (past - rest) + exponent * 2.12194440e-4f));
    return v > 0 && v < INFINITY ? sum : v == 0 ? -INFINITY : v > 0 ? v : NAN;
#else
    return log(v);
#endif
}

// For a moderate result. On a CPU, the least that it gives is FLT_MIN, which a NaN gives too.
INLINE float lanewise_exp2(float v) {
#if HAS_SCALAR_MATHS
    // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
    const float t = v > -126 ? v : -126, shifted = t + 0x1.8p23f, f = (t - (shifted - 0x1.8p23f)) * M_LN2_F;
    float factor = 1.0f / 720, coefficient = 1.0f / 120;
    UNROLL
    for (int k = 5; k >= 0; coefficient *= k--) factor = add_product(coefficient, factor, f);
    return factor * as_float((as_uint(shifted) + 127) << 23);
#else
    return exp2(v);
#endif
}

// For a number of 0 or more and a moderate result, as in a transfer curve: the error grows with its
// logarithm.
INLINE float lanewise_powr(float v, float power) {
#ifdef __NV_CL_C_VERSION
    // NVIDIA promises these to within 2^-22, where OpenCL promises nothing.
    return native_exp2(power * native_log2(v));
#elif HAS_SCALAR_MATHS
    int exponent;
    const float m = factor_near_one(v, &exponent), s = (m - 1) / (m + 1), z = s * s;
    float series = 2 * M_LOG2E_F / 9;
    UNROLL
    for (int k = 7; k > 0; k -= 2) series = add_product(2 * M_LOG2E_F / k, series, z);
    return lanewise_exp2(power * add_product((float)exponent, s, series));
#else
    return exp2(power * log2(v));
#endif
}

// Likewise, of a positive number.
INLINE float lanewise_cbrt(float v) {
#if HAS_SCALAR_MATHS
    // A third of a float's bits gives the root's reciprocal to within 4%. Each step is a series in the error.
    float y = as_float(0x54a2fa8c - (int)(as_int(v) * (1.0f / 3)));
    float error = add_product(1.0f, -v * y, y * y);
    y = add_product(y, y * error, add_product(1.0f / 3, error, add_product(2.0f / 9, error, 14.0f / 81)));
    const float root = v * y * y;
    return add_product(root, root * (2.0f / 3), add_product(1.0f, -root, y));
#else
    return lanewise_powr(v, 1.0f / 3);
#endif
}

#if HAS_SCALAR_MATHS
// For a number of 0 or more. The small terms need only floats, and so do not wait for the division of
// doubles.
INLINE double fine_log2(float v) {
    int exponent;
    const float m = factor_near_one(v, &exponent), rough = (m - 1) / (m + 1), z = rough * rough;
    const float rest = z * z *
                       add_product(add_product(2 * M_LOG2E_F / 5, z, 2 * M_LOG2E_F / 7), z * z,
                                   add_product(2 * M_LOG2E_F / 9, z, 2 * M_LOG2E_F / 11));
    const float whole = v == 0 ? -INFINITY : v < INFINITY ? exponent : v;
    const double s = ((double)m - 1) / ((double)m + 1);
    return add_product((double)whole, s, add_product(2 * LOG2_OF_E + rest, s * s, 2 * LOG2_OF_E / 3));
}
#endif

#if HAS_SCALAR_MATHS
// The terms go in pairs (Estrin's scheme), since a CPU would wait on one long chain of them.
INLINE float fine_exp2(double v) {
    const double raised = v < -200 ? -200 : v, t = raised > 200 ? 200 : raised;
    const double rounder = (double)0x1.8p52f, shifted = t + rounder, one = 1;
    const double f = (t - (shifted - rounder)) * LOG_OF_2, f2 = f * f, f4 = f2 * f2;
    const double first = add_product(1 + f, f2, add_product(one / 2, f, one / 6));
    const double next =
        add_product(add_product(one / 24, f, one / 120), f2, add_product(one / 720, f, one / 5040));
    return add_product(first, f4, add_product(next, f4, one / 40320)) *
           as_double((as_ulong(shifted) + 1023) << 52);
}
#endif

// 2^(power * log2(v)), in doubles, which leave the result within one unit of its last place.
INLINE float lanewise_pow(float v, float power) {
#if HAS_SCALAR_MATHS
    const float size = fabs(v), general = fine_exp2(power * fine_log2(size));
    const float result = size == 1 || power == 0 ? 1 : general;
    // Floats of 2^24 and more are all even.
    const bool is_huge = fabs(power) >= 0x1p24f;
    const int truncated = is_huge || power != power ? 0 : (int)power;
    if (!is_huge && truncated != power) return v < 0 && size < INFINITY ? NAN : result;
    return as_float(as_uint(result) | (as_uint(v) & (uint)truncated << 31));
#else
    return pow(v, power);
#endif
}

// Gives the sine. The angle becomes a number of quarter turns in doubles, so it may be large.
INLINE float lanewise_sincos(float angle, float* cosine) {
#if HAS_SCALAR_MATHS
    const double rounder = (double)0x1.8p52f, quarters = angle * TWO_OVER_PI, shifted = quarters + rounder;
    const float left = quarters - (shifted - rounder);
    const float r = (fabs(left) > 1 ? 0 : left) * M_PI_2_F, z = r * r;
    const float s = r + r * z * (-1.0f / 6 + z * (1.0f / 120 + z * (-1.0f / 5040 + z * (1.0f / 362880))));
    const float c = 1 + z * (-0.5f + z * (1.0f / 24 + z * (-1.0f / 720 + z * (1.0f / 40320))));
    const uint quadrant = as_ulong(shifted);
    *cosine = as_float(as_uint(quadrant & 1 ? s : c) ^ ((quadrant + 1) & 2) << 30);
    return as_float(as_uint(quadrant & 1 ? c : s) ^ (quadrant & 2) << 30);
#else
    *cosine = cos(angle);
    return sin(angle);
#endif
}

INLINE float lanewise_hypot(float x, float y) {
#if HAS_SCALAR_MATHS
    return sqrt((double)x * x + (double)y * y);
#else
    return hypot(x, y);
#endif
}

// For finite numbers. About 1, the arctangent of a slope t is an eighth of a turn more than that of
// (t - 1) / (t + 1).
INLINE float lanewise_atan2pi(float y, float x) {
#if HAS_SCALAR_MATHS
    const float across = fabs(x), down = fabs(y), low = fmin(across, down), high = fmax(across, down);
    const float slope = high > 0 ? low / high : 0, is_steep = slope > M_SQRT2_F - 1;
    const float t = (slope - is_steep) / add_product(1.0f, slope, is_steep);
    float series = 0;
    UNROLL
    for (int k = 15; k > 0; k -= 2) series = add_product(M_1_PI_F / k, series, -t * t);
    const float first = add_product(0.25f * is_steep, t, series),
                right = down > across ? 0.5f - first : first;
    const float upper = x < 0 ? 1 - right : right;
    return y < 0 ? -upper : upper;
#else
    return atan2pi(y, x);
#endif
}

INLINE float lanewise_exp(float v) {
#if HAS_SCALAR_MATHS
    // Past these limits the result is 0 or infinite. A NaN passes them.
    const float t = v < -104 ? -104 : v > 89 ? 89 : v;
    const float shifted = add_product(0x1.8p23f, t, M_LOG2E_F), whole = shifted - 0x1.8p23f;
    const float f = add_product(add_product(t, whole, -0.693359375f), whole, 2.12194440e-4f);
    float factor = 1.0f / 5040, coefficient = 1.0f / 720;
    UNROLL
    for (int k = 6; k >= 0; coefficient *= k--) factor = add_product(k < 2 ? 1 : coefficient, factor, f);
    // The power of two goes in two halves, since it may be beyond a float's.
    const int exponent = as_int(shifted) - as_int(0x1.8p23f), low = exponent >> 1;
    return factor * as_float((uint)(low + 127) << 23) * as_float((uint)(exponent - low + 127) << 23);
#else
    return exp(v);
#endif
}
