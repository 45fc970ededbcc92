/// The last edge that each sample has reached; -1 outside the edges.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @table edges type=Wide
/// @param density  About how many bins one unit covers.
OP int bin_of(T src, Table edges, Real density) {
    const int last = edges.size - 2;
    if (!(src >= at(edges, 0) && src < at(edges, last + 1))) return -1;
    const Real guess = ((Real)src - (Real)at(edges, 0)) * density;
    int bin = guess < last ? (int)guess : last;
    while (src < at(edges, bin)) --bin;
    while (src >= at(edges, bin + 1)) ++bin;
    return bin;
}
