#define HOLDS(c) (src.c >= lower.c & src.c <= upper.c)

/// A mask of one channel: 255 where every channel lies from lower to upper, and 0 elsewhere.
/// @opencv inRange
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @types V = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input src channels=any
/// @input lower numbers=Wide  An image like src, one number, one for each channel, or a statistic.
/// @input upper numbers=Wide  Likewise.
OP uchar in_range(T4 src, U4 lower, V4 upper) {
    return HOLDS(x) & HOLDS(y) & HOLDS(z) & HOLDS(w) ? 255 : 0;
}
