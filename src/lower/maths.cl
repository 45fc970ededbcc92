// Maths functions for the built-in operators. PoCL's own keep a loop from working on several pixels at once,
// so there they are polynomials with no branch. A blank line ends each definition, as in the prelude.

#if (defined(__x86_64__) || defined(__aarch64__)) && defined(cl_khr_fp64)
#define HAS_SCALAR_MATHS 1
#else
#define HAS_SCALAR_MATHS 0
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
    const float rest = z * (2.0f / 3 + z * (2.0f / 5 + z * (2.0f / 7 + z * (2.0f / 9))));
    // The high part of log(2) has few bits, so that its product is exact.
    const float sum = exponent * 0.693359375f + (past - (s * (past - rest) + exponent * 2.12194440e-4f));
    return v > 0 && v < INFINITY ? sum : v == 0 ? -INFINITY : v > 0 ? v : NAN;
#else
    return log(v);
#endif
}

// For moderate results, such as those of a transfer curve: the error grows with their logarithm.
INLINE float lanewise_powr(float v, float power) {
#ifdef __NV_CL_C_VERSION
    // NVIDIA promises these to within 2^-22, where OpenCL promises nothing.
    return native_exp2(power * native_log2(v));
#else
    return HAS_SCALAR_MATHS ? exp(power * lanewise_log(v)) : exp2(power * log2(v));
#endif
}

// Likewise, of a positive number.
INLINE float lanewise_cbrt(float v) {
    return lanewise_powr(v, 1.0f / 3);
}

// 2^(power * log2(v)), in doubles, which leave the result within one unit of its last place.
INLINE float lanewise_pow(float v, float power) {
#if HAS_SCALAR_MATHS
    const float size = fabs(v);
    int exponent;
    const double m = factor_near_one(size, &exponent), s = (m - 1) / (m + 1), z = s * s;
    double series = 0;
    UNROLL
    for (int k = 11; k > 0; k -= 2) series = series * z + 2 * LOG2_OF_E / k;
    const double logarithm = size == 0 ? -INFINITY : size < INFINITY ? exponent + s * series : size;
    const double product = power * logarithm, t = product < -200 ? -200 : product > 200 ? 200 : product;
    const int whole = round_within((float)t, -200.0f, 200.0f);
    const double f = (t - whole) * LOG_OF_2;
    double factor = 0, coefficient = (double)1 / 362880;
    UNROLL
    for (int k = 9; k >= 0; coefficient *= k--) factor = factor * f + coefficient;
    const float result = size == 1 || power == 0 ? 1 : factor * as_double((long)(whole + 1023) << 52);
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
