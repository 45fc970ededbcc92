/// What is not finite has none.
/// @internal
/// @reduce return by=max
OP float flow_length(float2 flow) {
    const float size = lanewise_hypot(flow.x, flow.y);
    return size < INFINITY ? size : 0;
}
