#include "lists/selection.hpp"

namespace cloom::composite {

/// The rows of a list for which a mask is not 0, in their order.
/// @types T = u8 i32 f32 i64 f64
/// @columns return
/// @table mask  A number for each row, such as the status of optical_flow_pyr_lk or the inliers of find_homography.
OP Image compress(const Image& src, const ImageOrNumbers& mask) {
    auto [list, chooser, node] = Selection(src, "mask", mask, 1);
    if (columns_of(chooser) != 1)
        refuse_argument("mask", "mask must have one column, but has {}", columns_of(chooser));
    const Array given = node.input(list), kept = node.list(src.type(), columns_of(list), given.rows());
    launch_scan(node, is_on_a_cpu(src), "keep_rows", given, columns_of(list), chooser, kept,
                node.refusal("the mask must have as many rows as the list"));
    return joined(node.finish(kept));
}

}  // namespace cloom::composite
