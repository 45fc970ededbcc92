/// The bitwise and of two images.
/// @opencv bitwise_and
/// @types T = u8 i8 u16 i16 u32 i32 i64 bool
/// @input other numbers=T  An image like src, one number, one for each channel, or a statistic.
OP T bitwise_and(T src, T other) {
    return src & other;
}
