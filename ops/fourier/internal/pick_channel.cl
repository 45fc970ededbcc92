/// One channel. Its index is not compiled in, so the transforms of all the channels share one program.
/// @internal
/// @types T = f32 f64
/// @input src channels=any
/// @param index
OP T pick_channel(T4 src, int index) {
    return index == 0 ? src.x : index == 1 ? src.y : index == 2 ? src.z : src.w;
}
