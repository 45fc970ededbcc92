/// The `before` channels of one image, then those of another.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input src channels=any
/// @input other channels=any
/// @param before fixed=yes
/// @param count fixed=yes
/// @gives count
OP T4 append_channels(T4 src, T4 other, int before, int count) {
    return before == 1   ? (T4)(src.x, other.xyz)
           : before == 2 ? (T4)(src.xy, other.xy)
                         : (T4)(src.xyz, other.x);
}
