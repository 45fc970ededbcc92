#include "tensors/selection.hpp"
#include "tensors/target.hpp"

namespace cloom::composite {

/// What NumPy's basic indexing gives. The caller has checked the slices.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool
/// @param slices  For each axis: the first index, the count and the step.
/// @param dims  The result's shape, after a 1 that is no part of it.
OP Image part_of(const Image& src, const List& slices, const List& dims) {
    const nn::Target target(src);
    nn::Tensor part = nn::from_image(src);
    const nn::Dims numbers(slices.numbers.begin(), slices.numbers.end());
    for (int axis = 0; axis < part.rank(); ++axis)
        part = nn::sliced(part, axis, numbers[3 * axis], numbers[3 * axis + 1], numbers[3 * axis + 2]);
    return nn::to_image(nn::reshaped(part, {dims.numbers.begin() + 1, dims.numbers.end()}));
}

}  // namespace cloom::composite
