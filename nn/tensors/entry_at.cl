/// The sample of an array that has this index in NumPy's order. An index outside takes the nearest row.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
OP T entry_at(int index, Table src) {
    return at(src, index % src.width, index / src.width);
}
