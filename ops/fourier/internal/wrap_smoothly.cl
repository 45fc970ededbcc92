/// The image at the top left of a larger one that repeats with no seam: the margin fades from what lies past
/// the image's far side into what lies before its near side.
/// @internal
/// @types T = f32 f64
/// @size size
/// @sampler src border=replicate
/// @param size
OP Real wrap_smoothly(Sampler src, Size size, Position p) {
    if (p.x < src.width && p.y < src.height) return at(src, p.x, p.y);
    const Real across = (Real)max(p.x + 1 - src.width, 0) / (p.width + 1 - src.width);
    const Real down = (Real)max(p.y + 1 - src.height, 0) / (p.height + 1 - src.height);
    const int x = p.x - p.width, y = p.y - p.height;
    const Real upper = (1 - across) * at(src, p.x, p.y) + across * at(src, x, p.y);
    const Real lower = (1 - across) * at(src, p.x, y) + across * at(src, x, y);
    return (1 - down) * upper + down * lower;
}
