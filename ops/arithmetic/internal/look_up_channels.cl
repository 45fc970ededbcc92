/// As look_up, in a table with the entries of each level's channels side by side.
/// @internal
/// @types T = u8 u16
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @table table type=U
/// @param channels fixed=yes
/// @param type binds=U
OP U look_up_channels(T src, Table table, int channels, Position p) {
    return at(table, src * channels + p.channel);
}
