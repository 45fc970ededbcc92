/// As look_up, in a table with a whole pixel for each level of a gray image.
/// @internal
/// @types T = u8 u16
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @gives channels
/// @table table type=U
/// @param channels fixed=yes
/// @param type binds=U
OP U4 look_up_colours(T src, Table table, int channels) {
    const int first = src * channels;
    return (U4)(at(table, first), at(table, first + 1), at(table, first + 2), at(table, first + 3));
}
