KERNEL void project(IN(float, points), IN(float, m), OUT(float2, moved)) {
    PLACE(COUNT(points), 1);
    if (x == 0) SET_COUNT(moved, COUNT(points));
    const float3 point = (float3)(AT(points, 0, x), AT(points, 1, x), 1);
    float parts[3] = {0, 0, 1};
    for (int row = 0; row < ROOM(m); ++row)
        parts[row] = AT(m, 0, row) * point.x + AT(m, 1, row) * point.y + AT(m, 2, row);
    AT(moved, 0, x) = fabs(parts[2]) <= FLT_EPSILON ? (float2)0 : (float2)(parts[0], parts[1]) / parts[2];
}
