/// Rounds and saturates to another type.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
/// @param type binds=U
OP U cast(T src) {
    return narrow(src);
}
