/// The colour of a disparity, beside the nearest.
/// @internal
/// @table nearest type=short
OP uchar3 disparity_colour(short disparity, Table nearest) {
    const float near = fmin(disparity / fmax((float)at(nearest, 0), 1.0f), 1.0f);
    return disparity < 0 ? (uchar3)0 : narrow(255 * (1.5f - fabs(4 * near - (float3)(3, 2, 1))));
}
