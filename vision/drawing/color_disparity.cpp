#include "internal/pictures.hpp"

namespace cloom::composite {

/// A result of stereo_bm as RGB: far is blue, near is red, and unknown is black.
/// @types T = i16
/// @channels 1
/// @param max_disparity default=auto range=1..2047  The nearest, in pixels; the largest that there is unless you say.
OP Image color_disparity(const Image& src, std::optional<int> max_disparity) {
    return primitive::disparity_colour(
        src, max_disparity ? ImageOrNumbers(List{{16.0 * *max_disparity}}) : cloom::min_max(src)[1]);
}

}  // namespace cloom::composite
