/// Mirrors the top left quarter into the other three.
OP T kaleidoscope(Sampler src, Position p) {
    return at(src, min(p.x, p.width - 1 - p.x), min(p.y, p.height - 1 - p.y));
}
