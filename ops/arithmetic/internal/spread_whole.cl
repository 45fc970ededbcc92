/// As spread, for whole numbers that need no rounding and no limit.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
/// @table values type=int
OP int spread_whole(T like, Table values, Position p) {
    return at(values, min(p.channel, values.size - 1));
}
