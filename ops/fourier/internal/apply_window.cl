/// Multiplies each image of a batch by one window of its size.
/// @internal
/// @types T = f32 f64
/// @table window inside=yes
OP T apply_window(T src, Table window, Position p) {
    return src * at(window, p.x, p.y);
}
