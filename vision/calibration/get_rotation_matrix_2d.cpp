#include "internal/pictures.hpp"

#include <cmath>
#include <numbers>

namespace cloom::composite {

/// The matrix for warp_affine that turns and scales a picture around a point: 2 rows of 3, in f64.
/// @opencv getRotationMatrix2D
/// @param center  The point's x and y.
/// @param angle  In degrees, anticlockwise.
/// @param scale default=1  Over 1 enlarges.
OP Image get_rotation_matrix_2d(const List& center, double angle, double scale) {
    if (center.numbers.size() != 2) refuse_argument("center", "center must be [x, y]");
    const double x = center.numbers[0], y = center.numbers[1], radians = angle * (std::numbers::pi / 180);
    const double a = scale * std::cos(radians), b = scale * std::sin(radians);
    const std::array matrix{a, b, (1 - a) * x - b * y, -b, a, b * x + (1 - a) * y};
    return Image(ConstView{matrix.data(), Type::f64, {3, 2}});
}

}  // namespace cloom::composite
