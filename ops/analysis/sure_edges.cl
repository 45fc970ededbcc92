/// 255 for a strong edge, and for a weak one whose tree reaches a strong one.
/// @internal
/// @table parents type=int
OP uchar sure_edges(uchar marks, Table parents, Position p) {
    if (marks == 0 || marks >= 128) return marks == 0 ? 0 : 255;
    int node = p.y * p.width + p.x + 1;
    while (node > 0) node = at(parents, node);
    return node < 0 ? 255 : 0;
}
