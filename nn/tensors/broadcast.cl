/// Repeats an array over a larger one. Each of its rows serves `inner` rows, and they start again after
/// `outer`.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
/// @size size
/// @table src inside=yes
/// @param size
/// @param inner
/// @param outer
/// @param has_columns fixed=yes
/// @param has_rows fixed=yes
OP T broadcast(Table src, Size size, int inner, int outer, bool has_columns, bool has_rows, Position p) {
    // Mesa 22.3's llvmpipe crashes here if all work-items read one address, so it must not see that they do.
    const int only_row = has_columns ? 0 : p.y >> 31;
    return at(src, has_columns ? p.x : 0, has_rows ? (uint)p.y / inner % outer : only_row);
}
