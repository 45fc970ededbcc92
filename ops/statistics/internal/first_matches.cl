/// The index of the first pixel that equals each of two values.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @reduce low_index by=min
/// @reduce high_index by=min
OP void first_matches(T src, uchar mask, Table low, Table high, Position p, uint* low_index,
                      uint* high_index) {
    const uint index = mask != 0 ? (uint)p.y * p.width + p.x : UINT_MAX;
    *low_index = src == at(low, 0) ? index : UINT_MAX;
    *high_index = src == at(high, 0) ? index : UINT_MAX;
}
