/// Moves a share of the blue into the red. A function on a vector sees the whole pixel.
/// @param share range=0..1
OP uchar3 warm(uchar3 rgb, float share) {
    const float moved = rgb.z * share;
    return narrow((float3)(rgb.x + moved, rgb.y, rgb.z - moved));
}
