#include "arithmetic/internal/tables.hpp"
#include "base/fail.hpp"
#include "statistics/internal/bins.hpp"

namespace cloom::composite {

/// Replaces each sample by the count of its bin in a histogram, or by 0 outside the bins.
/// @opencv calcBackProject
/// @bound doubles=no within=1
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @channels 1
/// @table hist  A count for each bin, as histogram gives them.
/// @param low default=auto  As in histogram.
/// @param high default=auto  As in histogram.
/// @param scale default=1  Multiplies the counts.
OP Image back_project(const Image& src, const ImageOrNumbers& hist, std::optional<double> low,
                      std::optional<double> high, double scale) {
    const Shape shape = table_shape(hist);
    const std::int64_t bins = shape.width * shape.height;
    if (shape.channels != 1 || (shape.width > 1 && shape.height > 1) || bins > 65536)
        refuse_argument("hist", "hist must be one row or column of up to 65536 counts");
    return primitive::entry_of(bins_of(src, static_cast<int>(bins), low, high), hist, scale, src.type());
}

}  // namespace cloom::composite
