/// Gives the absolute difference, `|src - other|`, saturated to the type.
/// @opencv absdiff
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input other numbers=Wide  An image like src, one number, one for each channel, or a statistic.
OP T absdiff(T src, U other) {
    const Wide difference = (Wide)src - other;
    return narrow(difference < 0 ? -difference : difference);
}
