// A channel's sample, for a hue of 3 to 13 sixths of a turn. The channel is strongest at whole turns.
INLINE uchar paled(float sixths, float strength) {
    const float within_a_turn = sixths - (sixths >= 12 ? 12 : sixths >= 6 ? 6 : 0);
    return narrow(255 * (1 - strength * (1 - clamp(fabs(within_a_turn - 3) - 1, 0.0f, 1.0f))));
}

/// The colour of a motion, beside the longest.
/// @internal
/// @table longest type=float
OP uchar3 flow_colour(float2 flow, Table longest) {
    const float size = lanewise_hypot(flow.x, flow.y), sixths = 3 * lanewise_atan2pi(flow.y, flow.x);
    const float strength = size > 0 ? fmin(size / at(longest, 0), 1.0f) : 0;
    const uchar kept = size < INFINITY ? 255 : 0;
    return (uchar3)((uchar)(kept & paled(sixths + 6, strength)), (uchar)(kept & paled(sixths + 10, strength)),
                    (uchar)(kept & paled(sixths + 8, strength)));
}
