/// The greatest sample of a row or a column.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @window src before=before after=after is=max
/// @param before
/// @param after
OP T line_max(Window src, Size before, Size after) {
    T total = at(src, 0, 0);
    UNROLL
    for (int y = -before.height; y <= after.height; ++y) {
        UNROLL
        for (int x = -before.width; x <= after.width; ++x)
            total = at(src, x, y) > total ? at(src, x, y) : total;
    }
    return total;
}
