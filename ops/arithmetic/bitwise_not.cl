/// Inverts every bit, alpha too.
/// @opencv bitwise_not
/// @types T = u8 i8 u16 i16 u32 i32 i64
OP T bitwise_not(T src) {
    return ~src;
}
