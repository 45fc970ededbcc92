/// The colour of a motion, beside the longest.
/// @internal
/// @table longest type=float
OP uchar3 flow_colour(float2 flow, Table longest) {
    const float size = hypot(flow.x, flow.y), sixths = 3 * atan2pi(flow.y, flow.x);
    if (!isfinite(size)) return (uchar3)0;
    const float3 hue = clamp(fabs(fmod(sixths + (float3)(6, 10, 8), 6.0f) - 3) - 1, 0.0f, 1.0f);
    return narrow(255 * (1 - (size > 0 ? fmin(size / at(longest, 0), 1.0f) : 0) * (1 - hue)));
}
