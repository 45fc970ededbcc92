#include "base/fail.hpp"
#include "base/samples.hpp"
#include "primitives.hpp"

namespace cloom::composite {

/// The level that parts an image into dark and light, as a statistic that threshold takes.
/// @opencv threshold(THRESH_OTSU, THRESH_TRIANGLE)
/// @bound doubles=no tie=1e-4  Another level may win if its score is within that share of the best.
/// @types T = u8 u16
/// @channels 1
/// @param method default=otsu values=otsu,triangle  Otsu's suits two peaks, and the triangle one.
OP Image threshold_level(const Image& src, LevelMethod method) {
    const Image counts =
        primitive::count_levels(src, static_cast<int>(highest_of(src.type())) + 1, Type::i32);
    return method == LevelMethod::otsu ? primitive::otsu_level(counts) : primitive::triangle_level(counts);
}

}  // namespace cloom::composite
