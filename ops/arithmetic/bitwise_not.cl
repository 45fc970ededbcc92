/// Inverts every bit, alpha too. Of a bool, it gives the opposite.
/// @opencv bitwise_not
/// @types T = u8 i8 u16 i16 u32 i32 i64 bool
OP T bitwise_not(T src) {
    // Of a bool, only the lowest bit is in use.
    return T_MAX == 1 ? !src : ~src;
}
