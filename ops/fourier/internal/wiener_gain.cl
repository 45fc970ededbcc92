/// A spectrum times the Wiener filter for a blur that has the spectrum `blur`.
/// @internal
/// @types T = f32 f64
/// @param nsr
OP T2 wiener_gain(T2 src, T2 blur, T nsr) {
    const T power = blur.x * blur.x + blur.y * blur.y + nsr, scale = power == 0 ? 0 : 1 / power;
    return (T2)((src.x * blur.x + src.y * blur.y) * scale, (src.y * blur.x - src.x * blur.y) * scale);
}
