/// Interpolates between the eight nearest entries.
/// @types T = u8
/// @table cube type=uchar
/// @param reds
/// @param greens
/// @param blues
OP T4 look_up_colour(T4 src, Table cube, int reds, int greens, int blues) {
    const int3 last = (int3)(reds, greens, blues) - 1;
    const float3 place = convert_float3(convert_int3(src.xyz) * last) / 255;
    const int3 low = min(convert_int3(place), last - 1);
    float3 sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const int3 node = low + (int3)(corner & 1, corner >> 1 & 1, corner >> 2);
        const float3 nearness = 1 - fabs(place - convert_float3(node));
        const int x = 4 * node.x, y = node.z * greens + node.y;
        sum += nearness.x * nearness.y * nearness.z *
               (float3)(at(cube, x, y), at(cube, x + 1, y), at(cube, x + 2, y));
    }
    return narrow((float4)(sum, src.w));
}
