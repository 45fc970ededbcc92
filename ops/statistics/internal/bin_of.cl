/// The last edge that each sample has reached; -1 outside the edges.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @table edges type=Wide inside=yes
/// @param density  About how many bins one unit covers.
/// @param is_even fixed=yes  That puts no sample more than one bin off.
OP int bin_of(T src, Table edges, Real density, bool is_even) {
    const int last = edges.size - 2;
    const bool has_bin = (src >= at(edges, 0)) & (src < at(edges, last + 1));
    const Real guess = has_bin ? ((Real)src - (Real)at(edges, 0)) * density : 0;
    int bin = guess < last ? (int)guess : last;
    // With no loop, a CPU works on several samples at once.
    if (is_even) {
        bin += (src >= at(edges, bin + 1)) - (src < at(edges, bin));
        return has_bin ? bin : -1;
    }
    if (!has_bin) return -1;
    while (src < at(edges, bin)) --bin;
    while (src >= at(edges, bin + 1)) ++bin;
    return bin;
}
