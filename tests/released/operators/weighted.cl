/// A sum with weights that are compiled in.
/// @window src radius=1 is=sum weights=weights border=constant
/// @table weights type=int fixed=yes
OP int weighted(Window src, Table weights) {
    int sum = 0;
    UNROLL
    for (int i = 0; i < 9; ++i) sum += at(weights, i) * at(src, i % 3 - 1, i / 3 - 1);
    return sum;
}
