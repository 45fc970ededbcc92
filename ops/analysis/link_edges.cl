// A node is one more than a pixel's index. A root's parent is 0, and all that touches a strong edge ends in
// SURE.
#define SURE (-1)

INLINE int root_of(global int* parents, int node) {
    while (node != SURE) {
        const int parent = atomic_or(parents + node, 0);
        if (parent == 0) break;
        node = parent;
    }
    return node;
}

// Roots join in an order that has nothing to do with their places, so that a long edge makes no deep tree.
INLINE uint rank_of(int node) {
    const uint mixed = node * 0x9e3779b1u;
    return (mixed ^ mixed >> 15) * 0x85ebca6bu;
}

INLINE void unite(global int* parents, int a, int b) {
    for (;;) {
        a = root_of(parents, a), b = root_of(parents, b);
        if (a == b) return;
        const bool a_stays = a == SURE || (b != SURE && rank_of(a) > rank_of(b));
        if (atomic_cmpxchg(parents + (a_stays ? b : a), 0, a_stays ? a : b) == 0) return;
    }
}

/// Joins the weak edges that touch into trees.
/// @internal
/// @param nodes
/// @reduce parents by=writes bins=nodes
OP void link_edges(uchar marks, int nodes, Position p, int* parents) {
    if (marks == 0 || marks == 255) return;
    const int node = p.y * p.width + p.x + 1;
    if (marks & 128) unite(parents, node, SURE);
    for (int bit = 0; bit < 4; ++bit) {
        if (marks >> bit & 1) unite(parents, node, node + max(bit - 2, -1) - (bit == 0 ? 0 : p.width));
    }
}
