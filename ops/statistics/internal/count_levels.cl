/// How often each number from 0 up to `levels` occurs.
/// @internal
/// @types T = u8 u16 i32
/// @types U = i32 i64
/// @param levels
/// @param type binds=U
/// @reduce return by=count bins=levels type=U
OP int count_levels(T src, int levels) {
    return src;
}
