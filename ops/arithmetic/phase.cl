/// The angle of the vector (x, y), from 0 up to a whole turn. Like OpenCV's, it is true to 0.01 degrees.
/// @opencv phase
/// @types T = f16 f32 f64
/// @input y  An image like x.
/// @param angle_in_degrees default=false  Degrees in place of radians.
OP T phase(T x, T y, bool angle_in_degrees) {
    const float across = fabs(x), down = fabs(y);
    const float slope = fmin(across, down) / (fmax(across, down) + 0x1p-52f), square = slope * slope;
    float angle =
        slope * (0.99978784f + square * (-0.32580840f + square * (0.15557865f - square * 0.04432656f)));
    if (down > across) angle = M_PI_2_F - angle;
    if (x < 0) angle = M_PI_F - angle;
    if (y < 0) angle = 2 * M_PI_F - angle;
    return angle_in_degrees ? angle * (180 / M_PI_F) : angle;
}
