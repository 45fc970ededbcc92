#include "tensors/reductions.hpp"
#include "tensors/selection.hpp"
#include "tensors/target.hpp"

namespace cloom::composite {

/// The k largest samples along the last axis of NumPy's shape, the largest first, and their indices as i32.
/// Of equal samples the first wins, and a NaN beats all.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @results values indices
/// @param k range=1..  How many to keep.
OP Images top_k(const Image& src, int k) {
    const nn::Target target(src);
    const nn::Tensor scores = nn::from_image(src);
    const auto [values, indices] = nn::top_along(scores, nn::axis_among(-1, scores.rank()), k, true);
    return {nn::to_image(values), nn::to_image(indices)};
}

}  // namespace cloom::composite
