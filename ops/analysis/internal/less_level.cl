/// The sample less its channel's entry of a table.
/// @internal
/// @types T = u8 f16 f32
/// @table levels type=float
OP float less_level(T src, Table levels, Position p) {
    return src - at(levels, p.channel);
}
