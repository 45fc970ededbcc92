/// Further results, which start as zero.
OP uchar parts(uchar3 rgb, short* difference, float3* halves) {
    if (rgb.x > rgb.z) *difference = rgb.x - rgb.z;
    *halves = convert_float3(rgb) * 0.5f;
    return rgb.y;
}
