/// across[x] * down[y].
/// @internal
/// @types T = f32 f64
/// @size size
/// @param size
/// @param type binds=T
OP T outer_product(Table across, Table down, Size size, Position p) {
    return at(across, p.x) * at(down, p.y);
}
