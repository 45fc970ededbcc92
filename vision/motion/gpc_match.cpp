#include "internal/marks.hpp"
#include "motion/collider.hpp"

#include <bit>

namespace cloom::composite {

/// Sparse matches between two pictures, by a global patch collider. It gives rows of x and y in src and then
/// in next, in i32, in the order of reading. A motion may have any length. Unlike OpenCV's, it has forests of
/// its own; its error against the truth is at most 5% more.
/// @opencv GPCForest::findCorrespondences
/// @columns return x1 y1 x2 y2
/// @types T = u8
/// @channels 1
/// @input next  The other picture.
/// @input forest type=f32  What gpc_train gave.
/// @param support default=4 range=0..288  A match stays only if so many others within 8 pixels have the same motion.
OP Image gpc_match(const Image& src, const Image& next, const Image& forest, int support) {
    const Size whole = size_of_picture("src", src);
    check_alike(src, "next", next);
    const Shape& shape = forest.shape();
    const auto nodes = static_cast<std::uint64_t>(shape.height) + 1;
    if (shape.width % collider_columns != 0 || shape.width > std::int64_t{16} * collider_columns ||
        !std::has_single_bit(nodes) || nodes == 1 || shape.channels != 1 || shape.batch != 1 ||
        shape.is_plain_tensor())
        refuse_argument("forest", "forest is not one that gpc_train gave, but is {}", describe(shape));
    const Size patches{whole.width - collider_before - collider_after,
                       whole.height - collider_before - collider_after};
    WholeKernel node(src, {core_source("scan.cl"), kernel_source("marks.cl"), kernel_source("collider.cl")},
                     fmt::format("TREES={}", shape.width / collider_columns));
    if (std::min(patches.width, patches.height) < 1) return joined(node.finish(node.list(Type::i32, 4, 1)));
    // The table stays at most two thirds full, and has rows of 1,024 slots.
    const auto table_rows = static_cast<int>(std::bit_ceil(3U * patches.width * patches.height / 1024 + 1));
    const int depth = std::countr_zero(nodes);
    const Array signatures = node.blank(Type::u32, {patches.width, 2 * patches.height}, 2),
                table = node.zeros(Type::u32, {1024, table_rows}, 4), slots = node.blank(Type::u32, patches),
                motions = node.blank(Type::i16, patches, 2), marks = node.blank(Type::u8, patches);
    const Grid grid(patches, depth * shape.width);
    node.launch("sign_patches", grid, block_means(src), patches, forest, depth, 0, signatures);
    node.launch("sign_patches", grid, block_means(next), patches, forest, depth, patches.height, signatures);
    node.launch("count_signatures", {patches.width, 2 * patches.height, 16}, signatures, patches, table,
                slots);
    node.launch("pair_patches", patches, slots, table, patches, motions);
    node.launch("mark_supported", {patches, 64}, motions, patches, support, marks);
    const Array places = Marks(node, marks, patches).list(1.0 / 8, is_on_a_cpu(src)),
                pairs = node.list(Type::i32, 4, places.rows());
    node.launch("list_pairs", {places.rows(), 1}, places, motions, collider_before, pairs);
    return joined(node.finish(pairs));
}

}  // namespace cloom::composite
