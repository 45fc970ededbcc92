/// As rescale, with a scale and an offset that are on the device.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @table line type=Real converts=yes
/// @param type binds=U
OP U rescale_by(T src, Table line) {
    return narrow(fma((Real)src, at(line, 0), at(line, 1)));
}
