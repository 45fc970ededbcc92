/// The sample or its square. The choice is not compiled in, so the sums of both share one program.
/// @internal
/// @types T = f32 f64
/// @param squares
OP T self_or_square(T src, bool squares) {
    return squares ? src * src : src;
}
