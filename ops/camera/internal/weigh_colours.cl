/// Weights have 20 bits after the point. Alpha is ignored.
/// @internal
/// @types T = u8
/// @input src channels=any
/// @param red fixed=yes
/// @param green fixed=yes
/// @param blue fixed=yes
/// @param zero fixed=yes
OP T weigh_colours(T4 src, int red, int green, int blue, int zero) {
    return narrow((src.x * red + src.y * green + src.z * blue + (zero << 20) + (1 << 19)) >> 20);
}
