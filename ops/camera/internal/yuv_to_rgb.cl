/// Weights have 20 bits after the point.
/// @internal
/// @types T = u8
/// @param black fixed=yes
/// @param gain fixed=yes
/// @param v_to_red fixed=yes
/// @param u_to_green fixed=yes
/// @param v_to_green fixed=yes
/// @param u_to_blue fixed=yes
OP T3 yuv_to_rgb(T y, T u, T v, int black, int gain, int v_to_red, int u_to_green, int v_to_green,
                 int u_to_blue) {
    // The terms of chroma stand apart, so that neighbours can share them.
    const int luma = (y > black ? y : black) * gain, base = (1 << 19) - black * gain;
    const int red = base + v_to_red * (v - 128), blue = base + u_to_blue * (u - 128);
    const int green = base + u_to_green * (u - 128) + v_to_green * (v - 128);
    return (T3)(narrow((luma + red) >> 20), narrow((luma + green) >> 20), narrow((luma + blue) >> 20));
}
