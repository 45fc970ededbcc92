#include "base/fail.hpp"
#include "detail/products.hpp"
#include "detection/suppression.hpp"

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
    constexpr int most_boxes = nn::Suppression::most_boxes;
    const Shape &boxes = detail::format_of(src).shape, &given = detail::format_of(scores).shape;
    if (boxes.width < 4 || boxes.height > most_boxes || boxes.channels != 1 || boxes.batch != 1 ||
        boxes.is_plain_tensor())
        refuse_argument("src", "src must have up to {} rows of 4 numbers or more, but its shape is {}",
                        most_boxes, detail::describe_dims(src.shape().dims()));
    const bool is_row = given.height == 1 && !detail::format_of(scores).is_counted;
    if (given.channels != 1 || given.batch != 1 || (!is_row && given.width != 1))
        refuse_argument("scores", "scores must be one row or one column, but its shape is {}",
                        detail::describe_dims(scores.shape().dims()));
    nn::Suppression work(src);
    work.node.launch("key_boxes", {work.boxes.rows(), 1}, work.boxes, scores,
                     is_row ? static_cast<int>(given.width) : 0, work.keys,
                     work.node.refusal("there must be as many scores as boxes"),
                     work.node.refusal("there may be 65,536 boxes"));
    return work.node.finish(work.kept(iou, false, most_boxes));
}

}  // namespace cloom::composite
