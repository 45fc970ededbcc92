/// An i32 as a u32, whose sums may wrap, or back.
/// @internal
/// @types T = u32 i32
/// @types U = u32 i32
/// @param type binds=U
OP U same_bits(T src) {
    return src;
}
