/// Pushes each sample away from the mean of its eight neighbours.
/// @types  T = u8 u16 f32
/// @window src radius=1 border=reflect101
/// @param  amount default=1 range=0..8  How hard to push; 0 changes nothing.
OP T sharpen(Window src, float amount) {
    float sum = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx) sum += at(src, dx, dy);
    const float centre = at(src, 0, 0);
    return narrow(centre + amount * (centre - (sum - centre) * 0.125f));
}
