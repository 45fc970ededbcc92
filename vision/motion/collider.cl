// Two patches match if they reach the same leaf of every tree, and no other patch of either picture does.
// collider.hpp describes the forest. The arrays here have an entry for each whole patch, by its first block.

// Sums up the leaves of each patch in 64 bits. Those of the second picture lie under those of the first.
KERNEL void sign_patches(IN(float, means), int2 patches, IN(float, forest), int depth, int first_row,
                         OUT(uint2, signatures)) {
    PLACE(patches.x, patches.y);
    float4 rows[4];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        global const float* row = SPAN(means, x, y + 5 * i, 16);
        rows[i] = (float4)(row[0], row[5], row[10], row[15]);
    }
    // The trees take turns, so that none waits for its own loads.
    int nodes[TREES] = {0};
    for (int level = 0; level < depth; ++level) {
        UNROLL
        for (int tree = 0; tree < TREES; ++tree) {
            global const float* node = SPAN(forest, 17 * tree, nodes[tree], 17);
            const float4 sums = rows[0] * vload4(0, node) + rows[1] * vload4(1, node) +
                                (rows[2] * vload4(2, node) + rows[3] * vload4(3, node));
            nodes[tree] = 2 * nodes[tree] + (sums.x + sums.z + (sums.y + sums.w) > node[16] ? 2 : 1);
        }
    }
    uint2 signature = 0;
    UNROLL
    for (int tree = 0; tree < TREES; ++tree) {
        signature = (signature + (uint)nodes[tree]) * (uint2)(0x9e3779b1u, 0x85ebca6bu);
        signature ^= signature >> 15;
    }
    AT(signatures, x, first_row + y) = signature;
}

// A hash table with a slot for each signature: one more than the x and y of some patch that has it, then the
// number of those in each picture, and one of the second's. Which patch comes first changes no result.
#define SLOT(index) SPAN(table, 4 * ((index) & 1023), (index) >> 10 & (ROOM(table) - 1), 4)

INLINE bool is_slot_of(uint2 own, uint holder, IN(uint2, signatures)) {
    const uint2 other = AT(signatures, (holder - 1) & 0x7fff, (holder - 1) >> 15);
    return other.x == own.x && other.y == own.y;
}

KERNEL void count_signatures(IN(uint2, signatures), int2 patches, OUT(uint, table), OUT(uint, slots)) {
    PLACE(patches.x, 2 * patches.y);
    const uint2 own = AT(signatures, x, y);
    const uint name = ((uint)y << 15 | x) + 1, side = y >= patches.y;
    uint index = own.x;
    for (uint holder;
         (holder = atomic_cmpxchg(SLOT(index), 0, name)) != 0 && !is_slot_of(own, holder, PASS(signatures));)
        ++index;
    if (atomic_inc(SLOT(index) + 1 + side) == 0 && side == 1) SLOT(index)[3] = name;
    if (side == 0) AT(slots, x, y) = index;
}

#define NO_MATCH SHRT_MIN

KERNEL void pair_patches(IN(uint, slots), IN(uint, table), int2 patches, OUT(short2, motions)) {
    PLACE(patches.x, patches.y);
    global const uint* slot = SLOT(AT(slots, x, y));
    const int u = (slot[3] - 1) & 0x7fff, v = ((slot[3] - 1) >> 15) - patches.y;
    AT(motions, x, y) = slot[1] == 1 && slot[2] == 1 ? (short2)(u - x, v - y) : (short2)NO_MATCH;
}

// A chance collision seldom has others like it nearby.
KERNEL void mark_supported(IN(short2, motions), int2 patches, int support, OUT(uchar, marks)) {
    PLACE(patches.x, patches.y);
    const short2 own = AT(motions, x, y);
    int alike = 0;
    for (int v = max(y - 8, 0); own.x != NO_MATCH && alike <= support && v <= min(y + 8, patches.y - 1);
         ++v) {
        for (int u = max(x - 8, 0); u <= min(x + 8, patches.x - 1); ++u)
            alike += AT(motions, u, v).x == own.x && AT(motions, u, v).y == own.y;
    }
    AT(marks, x, y) = alike > support;
}

KERNEL void list_pairs(IN(int2, places), IN(short2, motions), int offset, OUT(int4, pairs)) {
    PLACE(COUNT(places), 1);
    if (x == 0) SET_COUNT(pairs, COUNT(places));
    const int2 place = AT(places, 0, x);
    AT(pairs, 0, x) = (int4)(place, place + convert_int2(AT(motions, place.x, place.y))) + offset;
}
