/// Gives the negative, which is white minus each colour. Alpha is kept.
/// @types T = u8 u16 u32 f16 f32 f64
/// @alpha keep
OP T negate(T src) {
    return WHITE - src;
}
