#include "internal/pictures.hpp"

namespace cloom::composite {

/// A flow as RGB. The hue is the direction: red is right, and cyan left. No motion is white, and what is not
/// finite black.
/// @types T = f32
/// @channels 2
/// @param max_length default=auto range=0..  The motion that gets the full colour; the longest unless you say.
OP Image color_flow(const Image& src, std::optional<double> max_length) {
    return primitive::flow_colour(
        src, max_length ? ImageOrNumbers(List{{*max_length}}) : primitive::flow_length(src));
}

}  // namespace cloom::composite
