#include "tensors/reductions.hpp"
#include "tensors/selection.hpp"
#include "tensors/target.hpp"

namespace cloom::composite {

/// Turns scores into shares that sum to 1 along an axis: exp(score) over the sum of them all.
/// @types T = f16 f32 f64
/// @param axis default=-1  An axis of NumPy's shape. A negative one counts from the end.
OP Image softmax(const Image& src, int axis) {
    const nn::Target target(src);
    const nn::Tensor scores = nn::from_image(src);
    return nn::to_image(nn::softmax_along(scores, {nn::axis_among(axis, scores.rank())}));
}

}  // namespace cloom::composite
