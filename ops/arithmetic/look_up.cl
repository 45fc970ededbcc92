/// Replaces each sample by its entry in a table.
/// @internal
/// @types T = u8
OP T look_up(T src, Table table) {
    return at(table, src);
}
