// An integer sum is the two halves of an i64, since some devices have no 64-bit integers.
INLINE uint2 add_to(uint2 sum, uint2 other) {
    const uint low = sum.x + other.x;
    return (uint2)(low, sum.y + other.y + (low < sum.x));
}

INLINE uint2 add_to(uint2 sum, uint v) {
    return add_to(sum, (uint2)(v, 0));
}

INLINE uint2 add_to(uint2 sum, int v) {
    return add_to(sum, (uint2)(v, v >> 31));
}

// With no doubles, a float sum is a value and what rounding took from it.
INLINE float2 add_to(float2 sum, float2 other) {
    const float high = sum.x + other.x;
    if (!isfinite(high)) return (float2)(high, 0.0f);
    const float taken = high - sum.x;
    const float low = (sum.x - (high - taken)) + (other.x - taken) + (sum.y + other.y);
    const float total = high + low;
    return (float2)(total, low - (total - high));
}

INLINE float2 add_to(float2 sum, float v) {
    return add_to(sum, (float2)(v, 0.0f));
}

// The bits of the f64 nearest to such a pair.
INLINE uint2 f64_bits(float2 sum) {
    if (sum.x == 0.0f) return (uint2)(0, 0);
    const uint sign = as_uint(sum.x) & 0x80000000u;
    if (!isfinite(sum.x)) return (uint2)(0, isnan(sum.x) ? 0x7ff80000u : sign | 0x7ff00000u);
    int exponent;
    const uint fraction = as_uint(frexp(sum.x, &exponent)) & 0x7fffffu;
    const float low = sign ? -sum.y : sum.y;
    // Just below a power of two, the last bit is worth half as much.
    const int steps = convert_int_rte(ldexp(low, (fraction == 0 && low < 0.0f ? 54 : 53) - exponent));
    return add_to((uint2)(fraction << 29, sign | (uint)(exponent + 1022) << 20 | fraction >> 3), steps);
}

// Orders memory between work-groups.
INLINE void fence_device() {
#ifdef __NV_CL_C_VERSION
    asm volatile("membar.gl;" : : : "memory");
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

// Whether all the other work-groups of `items` have come this far. This one then sees what they have written,
// and `arrivals` is 0 again.
INLINE bool arrives_last(global uint* arrivals, uint items, local uint* verdict) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        fence_device();
        *verdict = (atomic_inc(arrivals) + 1) * (uint)get_local_size(0) >= items;
        if (*verdict) {
            *arrivals = 0;
            fence_device();
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return *verdict;
}

// The page of counts that the work-group keeps, which is this one unless it has one already.
INLINE int claim_page(local uint* claim, int page) {
    const int before = atomic_cmpxchg(claim, 0, page + 1);
    return before == 0 ? page : before - 1;
}

INLINE void add_count(global uint* counts, int bin, uint count) {
    atomic_add(counts + bin, count);
}

// The same for counts of 64 bits, which have two words each.
INLINE void add_long_count(global uint* counts, int bin, uint count) {
    const uint before = atomic_add(counts + bin * 2, count);
    if (before + count < before) atomic_inc(counts + bin * 2 + 1);
}
