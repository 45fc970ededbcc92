// What any kernel or operator may use. A blank line ends each definition, and a kernel holds only those that
// it mentions.

// A multiply and an add must not merge across stages, or fusion would change bits.
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#ifdef __clang__
// Some drivers print warnings to the terminal. These three always mean wrong pixels.
#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic error "-Wreturn-type"
#pragma clang diagnostic error "-Wuninitialized"
#pragma clang diagnostic error "-Wimplicit-function-declaration"
#endif

#ifdef __x86_64__
// The usual convention packs a small vector into an integer, and the loop around the call then stays scalar.
#define INLINE __attribute__((overloadable, always_inline, ms_abi))
#else
#define INLINE __attribute__((overloadable, always_inline))
#endif

#define OP INLINE

// LLVM's tuning for processors with AVX-512 fills only half of each register, and that for a plain Skylake
// has no such limit.
#if defined(POCL_DEVICE_ADDRESS_BITS) && defined(__AVX512F__) && __clang_major__ >= 12
#define WIDEST_VECTORS __attribute__((target("tune=skylake")))
#else
#define WIDEST_VECTORS
#endif

#ifdef __clang__
// A plain "unroll" would unroll in part, before inlining shows the count.
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("unroll")
#endif

#define PRAGMA(text) _Pragma(#text)

#ifdef __clang__
#define IN_LANES(count) PRAGMA(clang loop vectorize_width(count) interleave_count(1))
#else
#define IN_LANES(count)
#endif

// LLVM picks the width. Left to itself, it keeps some loops scalar that are several times as fast in vectors.
#ifdef __clang__
#define IN_VECTORS _Pragma("clang loop vectorize(enable)")
#else
#define IN_VECTORS
#endif

// LLVM would move a load into the one branch that uses it. Few processors can mask a load of bytes, so the
// loop would then stay scalar. No load moves past an assumption, which must hold, but not provably.
INLINE void pin_loads(bool holds) {
#if defined(__x86_64__) || defined(__aarch64__) || defined(__arm__)
    __builtin_assume(holds);
#endif
}

// The compiler warns of each call of a function that is marked with this.
#ifdef __clang__
#pragma clang diagnostic warning "-Wdeprecated-declarations"
#endif
#if defined(__clang__) || defined(__NV_CL_C_VERSION)
#define WARNS(text) __attribute__((deprecated(text)))
#else
#define WARNS(text)
#endif

typedef struct {
    int width, height;
} Size;

typedef struct {
    int x, y, channel, image, width, height;
} Position;

// For a sampler's `inside`: the reads lie inside, and neighbours in a row read neighbours in a row.
#define ALONG_A_ROW 2

// Each gives the coordinate inside [0, n) whose sample stands at i, or -1 for the constant.
INLINE int border_replicate(int i, int n) {
    i = i < n - 1 ? i : n - 1;
    return i > 0 ? i : 0;
}

INLINE int border_constant(int i, int n) {
    return (uint)i < (uint)n ? i : -1;
}

INLINE int border_wrap(int i, int n) {
    if ((uint)i < (uint)n) return i;
    if ((uint)i - n < (uint)n) return i - n;
    i %= n;
    return i < 0 ? i + n : i;
}

INLINE int border_reflect(int i, int n) {
    if (i < 0) i = ~i;
    if (i < n) return i;
    const int rest = i % n;
    return (i / n & 1) ? n - 1 - rest : rest;
}

INLINE int border_reflect101(int i, int n) {
    const uint distance = abs(i), last = n - 1;
    if (distance <= last) return distance;
    if (last == 0) return 0;
    const uint rest = distance <= 2 * last ? distance : distance % (2 * last);
    return rest <= last ? rest : 2 * last - rest;
}

// A band may run past the image's last row and go on from its first.
INLINE int row_in_band(int row, int2 band, int height) {
    return min((uint)(row - band.x + (row < band.x ? height : 0)), (uint)band.y - 1);
}

// LLVM 15 restarts a narrowed counter from 0 in the vector loop that it adds for a row's last columns. It
// adds none if it must compare the counter in full, and this comparison holds for no column of the image.
INLINE int guarded_column(int x, int width, int height) {
#if __clang_major__ == 15
    return x - (x == (long)width * height);
#else
    return x;
#endif
}

// Keeps a read inside its window. It costs nothing where the offset is known at build time.
INLINE int within(int offset, int radius) {
    return offset < -radius ? -radius : offset > radius ? radius : offset;
}

// A coordinate that an int can hold. NaN goes far outside too.
INLINE float finite_coordinate(float coordinate) {
    const float above = coordinate > -0x1p30f ? coordinate : -0x1p30f;
    return above < 0x1p30f ? above : 0x1p30f;
}

// The C library's would keep a CPU from working on several pixels at once.
INLINE int floor_of(float coordinate) {
    return (int)coordinate - (coordinate < (int)coordinate);
}

// Tells the compiler that a widened sample needs no mask.
INLINE int at_most(int sample, uint highest) {
#if defined(__clang__) && defined(__OPTIMIZE__)
    __builtin_assume((uint)sample <= highest);
#endif
    return sample;
}

// Rounds to even within limits of at most 16 bits: adding 1.5 * 2^23 leaves the integer in the low bits.
INLINE int round_within(float v, float low, float high) {
#ifdef __NV_CL_C_VERSION
    if (low == 0 && high == 255) {
        uint rounded;
        asm("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(rounded) : "f"(v));
        return at_most(rounded, 255);
    }
#endif
    v = v > low ? v : v == v ? low : 0.0f;
    return as_int((v < high ? v : high) + 12582912.0f) - 0x4b400000;
}

INLINE int round_within(int v, int low, int high) {
    return v < low ? low : v > high ? high : v;
}

// The same in doubles, within limits of 32 bits. It gives the low 32 bits of the integer.
INLINE int round_double_within(double v, double low, double high) {
    v = v > low ? v : v == v ? low : 0;
    return as_long((v < high ? v : high) + (double)0x1.8p52f);
}

// Four of the eight bytes of `a` and `b`, by the digits of `which`.
INLINE uint pick_bytes(uint a, uint b, uint which) {
    uint picked = 0;
#ifdef __NV_CL_C_VERSION
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(a), "r"(b), "r"(which));
#else
    UNROLL
    for (int i = 0; i < 4; ++i)
        picked |= ((which >> 4 * i & 4 ? b : a) >> 8 * (which >> 4 * i & 3) & 255) << 8 * i;
#endif
    return picked;
}

// Most compilers pick a vector's lane in one instruction, but shift and mask in two. NVIDIA's takes up to
// three for either, by way of registers of 16 bits.
INLINE uchar byte_of(uint word, int index) {
#ifdef __NV_CL_C_VERSION
    return at_most(pick_bytes(word, 0, 0x4440 + index), 255);
#else
    const uchar4 bytes = as_uchar4(word);
    return index == 0 ? bytes.s0 : index == 1 ? bytes.s1 : index == 2 ? bytes.s2 : bytes.s3;
#endif
}

// The eight bits from bit `first` on, which is at most 24.
INLINE uchar byte_from(uint word, int first) {
#ifdef __NV_CL_C_VERSION
    return byte_of(word << (-first & 7), (first + 7) / 8);
#else
    return word >> first;
#endif
}

// The low bytes of four numbers, side by side.
INLINE uint word_of_bytes(uint a, uint b, uint c, uint d) {
#ifdef __NV_CL_C_VERSION
    return pick_bytes(pick_bytes(a, b, 0x40), pick_bytes(c, d, 0x40), 0x5410);
#else
    return (a & 255) | (b & 255) << 8 | (c & 255) << 16 | d << 24;
#endif
}

// The 32 bits that start `shift` bits into `low`. Only the last five bits of `shift` count.
INLINE uint funnel(uint low, uint high, uint shift) {
#ifdef __NV_CL_C_VERSION
    return upsample(high, low) >> (shift & 31);
#else
    return low >> shift | high << 1 << ~shift;
#endif
}

// The bytes of pixel x, of up to four, in one load that stays inside a row of at least four bytes. Only a
// CPU loads a word at any address.
INLINE uint word_at(const global uchar* data, int row, int x, int bytes) {
    typedef uint __attribute__((aligned(1))) Word;
    const int back = min(x * bytes, 4 - bytes);
    return *(const global Word*)(data + (int)(row + (uint)x * bytes - back)) >> 8 * back;
}

// OpenCL's own `prefetch` does nothing on PoCL. The address need not be valid.
INLINE void prefetch_line(const global uchar* address) {
#if defined(__x86_64__) || defined(__aarch64__)
    __builtin_prefetch((const void*)(size_t)address);
#endif
}

// PoCL's conversion would keep a loop from working on several samples at once. Adding 0.5 rounds a denormal
// half into the low bits.
INLINE ushort half_bits(float v) {
#if defined(__x86_64__) || defined(__aarch64__)
    const int size = as_int(v) & INT_MAX, denormal = as_int(as_float(size) + 0.5f) - as_int(0.5f);
    const int normal = (size - (112 << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    const int finite = size < 113 << 23 ? denormal : normal < 0x7c00 ? normal : 0x7c00;
    return (size > 0x7f800000 ? 0x7fff : finite) | (as_uint(v) >> 16 & 0x8000);
#else
    ushort bits;
    vstore_half_rte(v, 0, (half*)&bits);
    return bits;
#endif
}

INLINE float half_value(ushort bits) {
    return vload_half(0, (const half*)&bits);
}

// An integer as a float. NVIDIA converts 8 and 16 bits at a quarter of the speed of
// 32, and its compiler narrows whatever it can.
INLINE float float_of(int v) {
#ifdef __NV_CL_C_VERSION
    float real;
    asm("cvt.rn.f32.s32 %0, %1;" : "=f"(real) : "r"(v));
    return real;
#else
    return v;
#endif
}

// sum + a * b, rounded once on a processor that has an instruction for that. A built-in that calls this in a
// window with `is=sum` must add all its terms so, since the schedules then do.
#if defined(__x86_64__) || defined(__aarch64__) || defined(__arm__)
#define ADD_PRODUCT _Pragma("OPENCL FP_CONTRACT ON") return a * b + sum
#elif defined(__NV_CL_C_VERSION) || defined(FP_FAST_FMAF) || defined(cl_intel_subgroups)
#define ADD_PRODUCT return fma(a, b, sum)
#else
#define ADD_PRODUCT return a * b + sum
#endif

INLINE float add_product(float sum, float a, float b) {
    ADD_PRODUCT;
}

INLINE int add_product(int sum, int a, int b) {
    return sum + a * b;
}

// The same for one of hundreds of unrolled terms. NVIDIA's compiler takes seconds over such a sum if it can
// see the terms, and makes it no faster.
INLINE int add_opaque_product(int sum, int a, int b) {
#ifdef __NV_CL_C_VERSION
    asm("mad.lo.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    return sum + a * b;
#endif
}

#ifdef cl_khr_fp64
INLINE double add_product(double sum, double a, double b) {
    ADD_PRODUCT;
}
#endif

constant sampler_t nearest_texel =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Fills in a Fault, unless another read has.
INLINE void report(global int* fault, int slot, int axes, int x, int y) {
    if (atomic_cmpxchg(fault, 0, slot + 1) != 0) return;
    fault[1] = axes;
    fault[2] = x;
    fault[3] = y;
}

// Statistics have 64 bits on every device. These read them on one that has no such numbers.
INLINE float f64_value(uint2 bits) {
    const int exponent = bits.y >> 20 & 0x7ff;
    const uint fraction = bits.y << 11 | bits.x >> 21;
    const float size = exponent == 0       ? 0.0f
                       : exponent == 0x7ff ? (fraction << 1 ? NAN : INFINITY)
                                           : ldexp((float)(fraction | 0x80000000u), exponent - 1023 - 31);
    return bits.y >> 31 ? -size : size;
}

INLINE float i64_value(uint2 bits) {
    return (float)(as_int(bits.y) + (int)(bits.x >> 31)) * 0x1p32f + (float)as_int(bits.x);
}
