// Fills in a Fault, unless another read has.
INLINE void report(global int* fault, int slot, int axes, int x, int y) {
    if (atomic_cmpxchg(fault, 0, slot + 1) != 0) return;
    fault[1] = axes;
    fault[2] = x;
    fault[3] = y;
}
