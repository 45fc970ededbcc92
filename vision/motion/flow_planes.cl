// A flow is two planes: the motion along x, and along y.

// The flow of a smaller picture, for a larger one.
KERNEL void enlarge_flow(IN(float, small), int2 small_size, int2 size, OUT(float, flow)) {
    PLACE(size.x, size.y);
    const float2 ratio = convert_float2(small_size) / convert_float2(size);
    const float u = (x + 0.5f) * ratio.x - 0.5f, v = (y + 0.5f) * ratio.y - 0.5f;
    AT(flow, x, y) = between(PASS(small), small_size, 0, u, v) / ratio.x;
    AT(flow, size.x + x, y) = between(PASS(small), small_size, 1, u, v) / ratio.y;
}

KERNEL void interleave_flow(IN(float, flow), int2 size, float across, float down, OUT(float2, pairs)) {
    PLACE(size.x, size.y);
    AT(pairs, x, y) = (float2)(AT(flow, x, y) * across, AT(flow, size.x + x, y) * down);
}
