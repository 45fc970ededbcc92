INLINE float catmull_rom(float apart) {
    const float t = fabs(apart);
    return t < 1 ? (1.5f * t - 2.5f) * t * t + 1 : ((2.5f - 0.5f * t) * t - 4) * t + 2;
}

/// Pixel centres are aligned.
/// @types T = u8
/// @sampler src border=replicate
/// @size size
/// @param size range=1..
/// @param step_x
/// @param step_y
OP T resize(Sampler src, Size size, float step_x, float step_y, Position p) {
    const float x = (p.x + 0.5f) * step_x - 0.5f, y = (p.y + 0.5f) * step_y - 0.5f;
    const int left = (int)floor(x) - 1, top = (int)floor(y) - 1;
    float sum = 0;
    for (int row = top; row < top + 4; ++row) {
        for (int column = left; column < left + 4; ++column)
            sum += catmull_rom(x - column) * catmull_rom(y - row) * at(src, column, row);
    }
    return narrow(sum);
}
