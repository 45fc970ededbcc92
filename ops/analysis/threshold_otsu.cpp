#include "primitives.hpp"

namespace cloom::composite {

/// Applies a threshold at the level that Otsu's method finds in the picture.
/// @opencv threshold(THRESH_OTSU)
/// @bound doubles=no tie=1e-4  As in threshold_level.
/// @types T = u8 u16
/// @channels 1
/// @param maxval default=auto  What the binary modes give; white unless you say.
/// @param mode default=binary values=binary,binary_inv,trunc,tozero,tozero_inv  As in threshold.
OP Image threshold_otsu(const Image& src, std::optional<double> maxval, ThresholdMode mode) {
    return cloom::threshold(src, cloom::threshold_level(src), maxval, mode);
}

}  // namespace cloom::composite
