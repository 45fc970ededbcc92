/// A bin's entry, scaled; 0 for -1.
/// @internal
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @table entries type=Fine converts=yes
/// @param scale
/// @param type binds=U
OP U entry_of(int bin, Table entries, Fine scale) {
    return bin < 0 ? 0 : narrow(at(entries, bin) * scale);
}
