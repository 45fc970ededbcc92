#include "base/fail.hpp"
#include "detection/candidates.hpp"
#include "tensors/selection.hpp"
#include "tensors/target.hpp"

namespace cloom::composite {

/// The detections in the outputs of an SSD network: rows of x1, y1, x2, y2, score and class, in f32 and in
/// the units of the priors. A box may give several classes. Pass them to nms_detections.
/// @types T = f16 f32
/// @columns return x1 y1 x2 y2 score class
/// @input src  How each box differs from its prior, as (images, boxes, 4): its centre's x and y, and the logarithms of its width and height.
/// @input scores  (images, boxes, classes), after softmax.
/// @input priors type=f32  A row of x1, y1, x2 and y2 for each box, as prior_boxes gives.
/// @param threshold default=0.5 range=0..1  A detection must score more than this.
/// @param center_variance default=0.1  Multiplies the differences in the centre.
/// @param size_variance default=0.2  Multiplies those in the size.
/// @param background default=true  Class 0 stands for no object, and is left out.
OP Image decode_ssd(const Image& src, const Image& scores, const Image& priors, double threshold,
                    double center_variance, double size_variance, bool background) {
    const nn::Target target(src);
    const nn::Dims offsets = src.shape().dims(), dims = scores.shape().dims();
    const int first_class = background ? 1 : 0;
    if (dims.size() != 3 || dims[2] <= first_class || offsets != nn::Dims{dims[0], dims[1], 4} ||
        priors.shape().dims() != nn::Dims{dims[1], 4})
        refuse(
            "the shapes must be (images, boxes, 4), (images, boxes, classes) and (boxes, 4), but are {}, {} "
            "and {}",
            nn::describe_dims(offsets), nn::describe_dims(dims), nn::describe_dims(priors.shape().dims()));
    const Image rows = cloom::convert(src, Type::f32);
    return nn::Candidates(rows, "SSD", dims[0], dims[1], threshold)
        .finish(rows, nn::Candidates::as_rows(scores), {first_class, static_cast<int>(dims[2]) - first_class},
                priors, {static_cast<float>(center_variance), static_cast<float>(size_variance)});
}

}  // namespace cloom::composite
