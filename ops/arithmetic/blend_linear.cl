/// The mean of two images, with weights for each pixel.
/// @opencv blendLinear
/// @types T = u8 u16 f16 f32
/// @input other  An image like src.
/// @input weights1 channels=1  The weights of src: one channel of f32.
/// @input weights2 channels=1  The weights of other.
OP T blend_linear(T src, T other, float weights1, float weights2) {
    return narrow((src * weights1 + other * weights2) / (weights1 + weights2 + 1e-5f));
}
