/// Takes the listed columns of the listed rows.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @size size
/// @sampler src radius=1 border=replicate
/// @table columns type=int inside=yes
/// @table rows type=int inside=yes
/// @param size
OP T pick(Sampler src, Table columns, Table rows, Size size, Position p) {
    return at(src, at(columns, p.x), at(rows, p.y));
}
