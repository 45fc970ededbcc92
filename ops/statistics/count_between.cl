/// How many samples lie from each edge up to the next.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @table edges type=Wide
/// @param density  About how many bins one unit covers.
/// @reduce return by=count bins=edges-1
OP int count_between(T src, Table edges, Real density) {
    const int last = edges.size - 2;
    if (!(src >= at(edges, 0) && src < at(edges, last + 1))) return -1;
    const Real guess = ((Real)src - (Real)at(edges, 0)) * density;
    int bin = guess < last ? (int)guess : last;
    while (src < at(edges, bin)) --bin;
    while (src >= at(edges, bin + 1)) ++bin;
    return bin;
}
