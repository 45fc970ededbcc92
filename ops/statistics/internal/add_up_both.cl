/// The sums of two images, in one pass.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @types U = u8 u16
/// @reduce first by=sum
/// @reduce second by=sum
OP void add_up_both(T src, U other, T* first, U* second) {
    *first = src;
    *second = other;
}
