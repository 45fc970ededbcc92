// How much of a colour a hue holds, from 0 to 1. The colour peaks at `peak` sixths of a turn.
INLINE float share_of(float sixths, float peak) {
    const float away = sixths - peak, turns = away * (1.0f / 6) + 0.5f;
    // A byte's hue is small enough for an int.
    const float share = 2 - fabs(away - 6 * (T_IS_FLOAT ? floor(turns) : (float)floor_of(turns)));
    const float above = share > 0 ? share : 0;
    return above < 1 ? above : 1;
}

/// HSV or HLS to RGB.
/// @internal
/// @types T = u8 f16 f32
/// @param hls fixed=yes
/// @param turn
OP T3 hue_to_rgb(T3 src, bool hls, float turn) {
    const float sixths = src.x * (6 / turn);
    const float span = (hls ? src.z * 2 * min(src.y, (T)(WHITE - src.y)) : src.y * src.z) / (float)WHITE;
    const float low = hls ? src.y - span / 2 : src.z - span;
    return (T3)(narrow(low + span * share_of(sixths, 0)), narrow(low + span * share_of(sixths, 2)),
                narrow(low + span * share_of(sixths, 4)));
}
