/// Inputs that are numbers, and one channel that serves all.
/// @types T = u8 u16
/// @types U = u8 u16 i32
/// @input mask channels=1  Where to take the level.
/// @input level numbers=Wide round=down default=7
/// @input extra numbers=T default=1
OP T blend(T src, uchar mask, U level, T extra) {
    return narrow(mask > 128 ? (Wide)level : widen(src) + extra);
}
