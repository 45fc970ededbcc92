// A channel's sample. The channel is strongest at `peak` quarters of the nearest disparity.
INLINE uchar ramp(short disparity, float near, int peak) {
    return disparity < 0 ? 0 : narrow(255 * (1.5f - fabs(4 * near - peak)));
}

/// The colour of a disparity, beside the nearest.
/// @internal
/// @table nearest type=short
OP uchar3 disparity_colour(short disparity, Table nearest) {
    const float near = fmin(disparity / fmax((float)at(nearest, 0), 1.0f), 1.0f);
    return (uchar3)(ramp(disparity, near, 3), ramp(disparity, near, 2), ramp(disparity, near, 1));
}
