#include "base/fail.hpp"
#include "detection/candidates.hpp"
#include "tensors/selection.hpp"
#include "tensors/target.hpp"

namespace cloom::composite {

/// The detections in an output of a YOLO network: rows of x1, y1, x2, y2, score and class, in f32 and in the
/// pixels of the network's input. Each box gives its best class. Pass them to nms_detections.
/// @types T = f16 f32
/// @columns return x1 y1 x2 y2 score class
/// @param threshold default=0.25 range=0..1  A detection must score more than this.
/// @param layout default=v8 values=v3,v5,v8  v8, as in later versions too, is (images, 4 + classes, boxes). v5 is (images, boxes, 5 + classes). v3 is one raw head, (images, anchors * (5 + classes), rows, columns).
/// @param anchors default=auto  For v3: the width and the height of each of this head's anchors, in pixels.
/// @param stride default=auto range=1..  For v3: the pixels from one cell of this head to the next.
/// @input earlier default=auto type=f32  The detections of another head, which these are added to.
OP Image decode_yolo(const Image& src, double threshold, YoloLayout layout,
                     const std::optional<List>& anchors, std::optional<int> stride,
                     const std::optional<Image>& earlier) {
    const nn::Target target(src);
    const bool is_raw = layout == YoloLayout::v3;
    if (anchors.has_value() != is_raw || stride.has_value() != is_raw ||
        (anchors && anchors->numbers.size() % 2 != 0))
        refuse(
            "layout=v3 needs a stride and anchors, each with a width and a height; the other layouts take "
            "neither");
    nn::Tensor output = nn::from_image(src);
    const nn::Dims given = output.dims;
    const std::int64_t heads = is_raw ? std::ssize(anchors->numbers) / 2 : 1,
                       first_class = layout == YoloLayout::v8 ? 4 : 5;
    const std::int64_t fields =
        output.rank() != (is_raw ? 4 : 3) ? 0 : given[layout == YoloLayout::v5 ? 2 : 1];
    if (fields % heads != 0 || fields / heads <= first_class)
        refuse_argument("src", "the shape {} does not suit this layout; see 'cloom ops decode_yolo'",
                        nn::describe_dims(given));
    std::vector<float> shapes{0}, numbers{0};
    if (is_raw) {
        output = nn::transposed(nn::reshaped(output, {given[0], heads, fields / heads, given[2], given[3]}),
                                {0, 1, 3, 4, 2});
        shapes.assign(anchors->numbers.begin(), anchors->numbers.end());
        numbers = {static_cast<float>(given[3]), static_cast<float>(given[2] * given[3]),
                   static_cast<float>(*stride)};
    }
    const Image rows = is_raw ? nn::Candidates::as_rows(output) : nn::Candidates::as_rows(src);
    const bool in_columns = layout == YoloLayout::v8;
    return nn::Candidates(rows,
                          is_raw       ? "YOLO_V3"
                          : in_columns ? "YOLO_V8"
                                       : "YOLO_V5",
                          given[0], in_columns ? given[2] : rows.shape().height / given[0], threshold)
        .finish(rows, rows, {static_cast<int>(first_class), static_cast<int>(fields / heads - first_class)},
                Image(shapes, src.device()), numbers, earlier);
}

}  // namespace cloom::composite
