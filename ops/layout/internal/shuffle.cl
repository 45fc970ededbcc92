#define TAKE(c) \
    (c == 0 ? src.x : c == 1 ? src.y : c == 2 ? src.z : c == 3 ? src.w : c == -1 ? (T)0 : (T)WHITE)

/// Takes the listed channels. -1 stands for 0, and -2 for white.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input src channels=any
/// @param first fixed=yes
/// @param second fixed=yes
/// @param third fixed=yes
/// @param fourth fixed=yes
/// @param count fixed=yes
/// @gives count
OP T4 shuffle(T4 src, int first, int second, int third, int fourth, int count) {
    return (T4)((T)TAKE(first), (T)TAKE(second), (T)TAKE(third), (T)TAKE(fourth));
}
