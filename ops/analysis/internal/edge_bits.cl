// The lowest bits of four bytes, side by side.
#define GATHERED(word) (((word) & 0x01010101u) * 0x10204080u >> 28)

/// For each run of 32 marks, a word with a bit for each weak edge and one for the strong ones.
/// @internal
/// @size [ceil(marks/32), marks]
/// @table marks type=uchar
OP uint2 edge_bits(Table marks, Position p) {
    uint weak = 0, strong = 0;
    UNROLL
    for (int half_run = 0; half_run < 2; ++half_run) {
        // A row of cloom's own is padded to 16 bytes.
        const int x = min(32 * p.x + 16 * half_run, marks.pitch - 16);
        const uint4 words = *(const global uint4*)(marks.data + p.y * marks.pitch + x);
        const uint4 low = GATHERED(words) << (uint4)(0, 4, 8, 12), high = GATHERED(words >> 1)
                                                                          << (uint4)(0, 4, 8, 12);
        weak |= (low.x | low.y | low.z | low.w) << 16 * half_run;
        strong |= (high.x | high.y | high.z | high.w) << 16 * half_run;
    }
    return (uint2)(weak, strong) & ~0u >> max(32 * p.x + 32 - marks.width, 0);
}
