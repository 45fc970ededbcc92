/// The sum of a row or a column, in a type that the caller knows to hold it.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @types A = u16 i16 u32 i32 f32 i64 f64
/// @window src before=before after=after is=sum
/// @param before
/// @param after
/// @param type binds=A
OP A line_sum(Window src, Size before, Size after) {
    A total = 0;
    UNROLL
    for (int y = -before.height; y <= after.height; ++y) {
        UNROLL
        for (int x = -before.width; x <= after.width; ++x) total += (A)at(src, x, y);
    }
    return total;
}
