/// As uniform, with a number for each channel, or one for all, from an array.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
/// @table values type=Fine converts=yes
/// @param floors fixed=yes
/// @param type binds=U
OP U spread(T like, Table values, bool floors, Position p) {
    Fine value = at(values, min(p.channel, values.size - 1));
#if !U_IS_FLOAT && U_BITS > T_BITS
    value = clamp(value, (Fine)(U_MIN / 2), (Fine)(U_MAX / 2));
#endif
    return narrow(floors ? floor(value) : value);
}
