#include "primitives.hpp"

namespace cloom::composite {

/// The magnitude and the phase of the vector (x, y).
/// @opencv cartToPolar
/// @types T = f16 f32 f64
/// @input y  An image like x.
/// @param angle_in_degrees default=false  Degrees in place of radians.
/// @results magnitude angle
OP Images cart_to_polar(const Image& x, const Image& y, bool angle_in_degrees) {
    return {cloom::magnitude(x, y), cloom::phase(x, y, angle_in_degrees)};
}

}  // namespace cloom::composite
