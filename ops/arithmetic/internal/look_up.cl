/// Replaces each sample by its entry in a table.
/// @internal
/// @types T = u8 u16
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @table table type=U inside=yes
/// @param type binds=U
OP U look_up(T src, Table table) {
    return at(table, src);
}
