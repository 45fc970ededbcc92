#include "base/fail.hpp"
#include "detail/products.hpp"
#include "detail/routines.hpp"
#include "nn_primitives.hpp"

namespace cloom::composite {

/// Non-maximum suppression. It gives a list of the indices of the boxes that no better box overlaps, the best
/// first.
/// @opencv dnn::NMSBoxes
/// @columns return index
/// @types T = f32
/// @input src  A row for each box, which starts with x1, y1, x2 and y2.
/// @input scores  A number for each box.
/// @param iou default=0.5 range=0..1  A box is dropped if its intersection with a kept one is more than this share of their union.
OP Image nms(const Image& src, const Image& scores, double iou) {
    constexpr std::int64_t most_boxes = 1 << 16;
    const Shape &boxes = detail::format_of(src).shape, &given = detail::format_of(scores).shape;
    if (boxes.width < 4 || boxes.height > most_boxes || boxes.channels != 1 || boxes.batch != 1 ||
        boxes.is_plain_tensor())
        refuse_argument("src", "src must have up to {} rows of 4 numbers or more, but its shape is {}",
                        most_boxes, detail::describe_dims(src.shape().dims()));
    const bool is_row = given.height == 1 && !detail::format_of(scores).is_counted;
    if (given.channels != 1 || given.batch != 1 || (!is_row && given.width != 1))
        refuse_argument("scores", "scores must be one row or one column, but its shape is {}",
                        detail::describe_dims(scores.shape().dims()));
    detail::WholeKernel node(src, {nn::kernel_source("suppression.cl")});
    const detail::Array all = node.input(src), order = node.scratch(Type::i32, 2, all.rows()),
                        kept = node.list(Type::i32, 1, all.rows());
    node.launch("order_boxes", {all.rows(), 1, all.rows()}, all, scores,
                is_row ? static_cast<int>(given.width) : 0, order,
                node.refusal("there must be as many scores as boxes"));
    node.launch("suppress_boxes", detail::work_groups(1, 1, detail::limits_for(src).is_cpu ? 1 : 256), all,
                order, iou, 0, INT32_MAX, kept);
    return node.finish(kept);
}

}  // namespace cloom::composite
