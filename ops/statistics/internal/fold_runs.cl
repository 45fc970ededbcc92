/// As fold_blocks, for long runs along a row. A CPU runs its loop in vectors, which only integers allow.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 i64
/// @size ceil(src/[length, 1])
/// @sampler src radius=1 border=replicate
/// @param length
/// @param order fixed=yes
OP T fold_runs(Sampler src, int length, int order, Position p) {
    const int first = p.x * length, end = min(first + length, src.width);
    T total = order == 0 ? 0 : at(src, first, p.y);
    if (p.x < 0 || p.y < 0 || p.y >= src.height) return total;
    src.inside = true;
    IN_LANES(32)
    for (int x = first; x < end; ++x) {
        const T sample = at(src, x, p.y);
        total = order == 0 ? total + sample : order > 0 ? max(sample, total) : min(sample, total);
    }
    return total;
}
