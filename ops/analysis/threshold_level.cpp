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
    if (method == LevelMethod::otsu) {
        constexpr int items = 32;
        constexpr std::size_t share_bytes = 40;
        node.launch("otsu_level", detail::work_groups(1, 1, items), counts, levels,
                    detail::LocalBytes{items * share_bytes}, level);
    } else {
        node.launch("triangle_level", detail::work_groups(1, 1, 1), counts, levels, level);
    }
    return node.finish(level);
}

}  // namespace cloom::composite
