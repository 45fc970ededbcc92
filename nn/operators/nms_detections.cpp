#include "base/fail.hpp"
#include "detection/suppression.hpp"

namespace cloom::composite {

/// Non-maximum suppression for the rows that decode_yolo and decode_ssd give. It keeps the detections that no
/// better one overlaps, the best first, and maps them back to the picture.
/// @opencv dnn::NMSBoxesBatched
/// @types T = f32
/// @types U = f32 f64
/// @columns return x1 y1 x2 y2 score class
/// @param iou default=0.5 range=0..1  A box is dropped if its intersection with a kept one is more than this share of their union.
/// @input transform default=auto type=U  What tensor_transform gives for the network's input. The boxes are then in the picture's pixels, and may reach past its edges.
/// @param per_class default=true  Only a detection of the same class can drop one.
/// @param max_detections default=0 range=0..  How many to keep at most for each image; 0 keeps all.
OP Image nms_detections(const Image& src, double iou, const std::optional<Image>& transform, bool per_class,
                        int max_detections) {
    const std::int64_t batch = detail::images_in(src);
    if (transform && (detail::columns_of(*transform) != 4 || transform->shape().samples() != 4 * batch))
        refuse_argument("transform", "transform must have a row of 4 numbers for each of {} images", batch);
    const Image detections = detail::list_per_image("src", src, 6, batch);
    const Image places =
        transform ? detail::in_f32(*transform) : Image(std::vector<float>{1, 1, 0, 0}, src.device());
    nn::Suppression work(detections);
    work.node.launch(
        "key_detections", {work.boxes.rows(), 1}, work.boxes, work.keys,
        work.node.refusal("an image may have 65,536 detections; decode them with a higher threshold"));
    const detail::Array kept = work.kept(iou, per_class, max_detections > 0 ? max_detections : INT32_MAX);
    const detail::Array rows = work.node.list(Type::f32, 6, work.boxes.rows());
    work.node.launch("place_detections", {work.boxes.rows(), 1}, work.boxes, kept, places, rows);
    return detail::joined(work.node.finish(rows));
}

}  // namespace cloom::composite
