/// A row of each level of a byte, for each image of the batch.
/// @internal
/// @types T = u8
/// @size [256, 1]
/// @sampler like border=replicate
OP T every_level(Sampler like, Position p) {
    return p.x;
}
