/// The weights are in 256ths.
/// @types T = u8
/// @input src channels=any
/// @table weights type=int
OP T weighted_level(T4 src, Table weights) {
    return narrow((at(weights, 0) * src.x + at(weights, 1) * src.y + at(weights, 2) * src.z +
                   at(weights, 3) * src.w + 127) >>
                  8);
}
