#include "arithmetic/internal/precision.hpp"
#include "base/fail.hpp"
#include "base/samples.hpp"
#include "detail/routines.hpp"

namespace cloom::composite {

/// The level that parts an image into dark and light, as a statistic that threshold takes.
/// @opencv threshold(THRESH_OTSU, THRESH_TRIANGLE)
/// @bound doubles=no tie=1e-4  Another level may win if its score is within that share of the best.
/// @types T = u8 u16
/// @channels 1
/// @param method default=otsu values=otsu,triangle  Otsu's suits two peaks, and the triangle one.
OP Image threshold_level(const Image& src, LevelMethod method) {
    const int levels = static_cast<int>(highest_of(src.type())) + 1;
    const Image counts = primitive::count_levels(src, levels, Type::i32);
    detail::WholeKernel node(counts, {core::kernel_source("levels.cl")},
                             fine_type(src) == Type::f64 ? "Fine=double" : "Fine=float");
    const detail::Array level = node.statistic(Type::i32, 1, true);
    node.launch(method == LevelMethod::otsu ? "otsu_level" : "triangle_level", detail::work_groups(1, 1, 1),
                counts, levels, level);
    return node.finish(level);
}

}  // namespace cloom::composite
