#include "statistics/internal/bins.hpp"
#include "statistics/internal/masks.hpp"

namespace cloom::composite {

/// Counts the samples of each channel in bins of equal width, as i64.
/// @opencv calcHist
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @param bins default=256 range=1..65536  The number of bins.
/// @param low default=auto  Where the first bin starts: the least integer of the type, or 0.
/// @param high default=auto  Where the last bin ends, itself left out: just past white unless you say.
/// @input mask default=auto type=u8  Only the pixels where this is not 0 count.
OP Image histogram(const Image& src, int bins, std::optional<double> low, std::optional<double> high,
                   const std::optional<Image>& mask) {
    return primitive::count_levels(masked(bins_of(src, bins, low, high), mask, -1), bins, Type::i64);
}

}  // namespace cloom::composite
