/// A picture with straight alpha, over one with none.
/// @internal
/// @types T = u8 u16 f16 f32
OP T3 lay_over(T4 src, T3 below) {
    const float alpha = src.w * (1.0f / WHITE);
    return narrow(convert_float3(src.xyz) * alpha + convert_float3(below) * (1 - alpha));
}
