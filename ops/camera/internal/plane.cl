/// One plane of a frame, with each sample repeated over `columns` columns and `1 << shift` rows. `per_line`
/// of the plane's rows share a line of src, `stride` samples apart; in an array of one line, they all do.
/// @internal
/// @size size
/// @repeats columns
/// @table src type=uchar inside=yes
/// @param size
/// @param first_row
/// @param per_line fixed=yes  1 or 2, or 0 for all.
/// @param stride
/// @param start
/// @param offset fixed=yes
/// @param step fixed=yes
/// @param columns fixed=yes
/// @param shift fixed=yes
OP uchar plane(Table src, Size size, int first_row, int per_line, int stride, int start, int offset, int step,
               int columns, int shift, Position p) {
    const int row = first_row + (p.y >> shift);
    // LLVM loads every other byte as vectors only if the step is taken in the address, where it cannot wrap.
    const bool steps_address = RUNS_IN_LANES && src.inside;
    if (steps_address) src.data += (ptrdiff_t)p.x * step;
    return at(src, start + (row & (per_line - 1)) * stride + (steps_address ? 0 : p.x * step) + offset,
              per_line ? row >> (per_line - 1) : 0);
}
