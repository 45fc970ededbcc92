#include "detail/routines.hpp"
#include "primitives.hpp"

namespace cloom::composite {

/// 24 moments as f64: m00 m10 m01 m20 m11 m02 m30 m21 m12 m03, then mu20 to mu03 and nu20 to nu03 in the same
/// order. It needs a device with f64.
/// @opencv moments
/// @columns return m00 m10 m01 m20 m11 m02 m30 m21 m12 m03 mu20 mu11 mu02 mu30 mu21 mu12 mu03 nu20 nu11 nu02 nu30 nu21 nu12 nu03
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @channels 1
/// @param binary_image default=false  Every sample that is not 0 counts as 1.
OP Image moments(const Image& src, bool binary_image) {
    constexpr int rows = 16;
    const auto [first, second, third] =
        primitive::raw_moments(primitive::column_moments(src, rows, binary_image), rows);
    detail::WholeKernel node(first, {core::kernel_source("all_moments.cl")});
    const detail::Array all = node.statistic(Type::f64, 24);
    node.launch("all_moments", detail::work_groups(1, 1, 1), first, second, third, all);
    return node.finish(all);
}

}  // namespace cloom::composite
