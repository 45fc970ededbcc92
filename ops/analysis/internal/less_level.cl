/// The sample less its channel's entry of a table. A NaN or an infinity counts as 0.
/// @internal
/// @types T = u8 f16 f32
/// @table levels type=float
OP float less_level(T src, Table levels, Position p) {
    return (fabs((float)src) < INFINITY ? src : 0) - at(levels, p.channel);
}
