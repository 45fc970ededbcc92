/// In 32 bits, which every phone has.
/// @reduce return by=count bins=256 type=i32
OP int histogram(uchar level) {
    return level;
}
