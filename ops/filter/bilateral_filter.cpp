#include "base/fail.hpp"
#include "primitives.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::composite {

/// Smooths among neighbours of a like colour, and so keeps edges.
/// @opencv bilateralFilter
/// @bound always within=1 relative=1e-4
/// @types T = u8 f16 f32
/// @channels 1 3
/// @window src border=reflect101
/// @param d range=-1..255  The diameter of the window; 0 or -1 takes it from sigma_space.
/// @param sigma_color range=1e-6..  How far apart two colours may be and still mix.
/// @param sigma_space range=1e-6..  Likewise two places, in pixels.
OP Image bilateral_filter(const Image& src, int d, double sigma_color, double sigma_space, Border border,
                          double border_value) {
    const double radius = std::max(d > 0 ? std::floor(d * 0.5) : std::nearbyint(sigma_space * 1.5), 1.0);
    if (radius > 127)
        refuse_argument("sigma_space", "a sigma_space of {} needs a window wider than 255; give d",
                        sigma_space);
    const auto bell = [](int last, double sigma) {
        List weights;
        for (int i = 0; i <= last; ++i) weights.numbers.push_back(std::exp(-0.5 * (i / sigma) * (i / sigma)));
        return weights;
    };
    const auto reach = static_cast<int>(radius);
    return primitive::weigh_alike(bell(3 * 255, sigma_color), bell(reach, sigma_space), src, reach,
                                  reach <= 5 ? reach : 0, 0.5 / (sigma_color * sigma_color), border,
                                  border_value);
}

}  // namespace cloom::composite
