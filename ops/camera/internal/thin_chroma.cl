// As in OpenCV, 4:2:0 takes a block's first sample, and 4:2:2 the mean of a pair.
#define THINNED(src) \
    (shift.width > shift.height ? (at(src, x, y) + at(src, x + 1, y) + 1) >> 1 : at(src, x, y))

/// Halves two planes `shift` times.
/// @internal
/// @types T = u8
/// @size size
/// @sampler u radius=2 border=replicate
/// @sampler v radius=2
/// @param size
/// @param shift fixed=yes
OP void thin_chroma(Sampler u, Sampler v, Size size, Size shift, Position p, T* thin_u, T* thin_v) {
    const int x = p.x << shift.width, y = p.y << shift.height;
    *thin_u = THINNED(u);
    *thin_v = THINNED(v);
}
