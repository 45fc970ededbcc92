/// One step of Perona and Malik's diffusion among eight neighbours.
/// @internal
/// @types T = u8
/// @window src radius=1 border=replicate
/// @table weights type=float inside=yes  For each sum of the channels' differences.
/// @param alpha
OP T3 diffuse_colours(Window3 src, Table weights, float alpha) {
    const T3 own = at(src, 0, 0);
    float red = 0, green = 0, blue = 0;
    UNROLL
    for (int i = 0; i < 9; ++i) {
        if (i == 4) continue;
        const T3 other = at(src, i % 3 - 1, i / 3 - 1);
        const int r = other.x - own.x, g = other.y - own.y, b = other.z - own.z;
        const float weight = at(weights, abs(r) + abs(g) + abs(b));
        red += weight * r, green += weight * g, blue += weight * b;
    }
    return narrow((float3)(own.x + alpha * red, own.y + alpha * green, own.z + alpha * blue));
}

OP T diffuse_colours(Window src, Table weights, float alpha) {
    const int own = at(src, 0, 0);
    float sum = 0;
    UNROLL
    for (int i = 0; i < 9; ++i) {
        const int change = at(src, i % 3 - 1, i / 3 - 1) - own;
        if (i != 4) sum += at(weights, 3 * abs(change)) * change;
    }
    return narrow(own + alpha * sum);
}
