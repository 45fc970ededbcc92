#include "api/operators/tables.hpp"
#include "arithmetic/internal/precision.hpp"
#include "geometry/internal/warps.hpp"
#include "layout/internal/extent.hpp"

#include <cmath>
#include <numbers>

namespace cloom::composite {
namespace {

struct Disc {
    double x;
    double y;
    double radius;
    bool log;

    // What one of so many columns adds to the distance, or to its logarithm.
    double step(double columns) const { return (log ? std::log(radius) : radius) / columns; }
};

constexpr double whole_turn = 2 * std::numbers::pi;

Image unroll(const Image& src, const Disc& disc, Size size, const Sampling& how) {
    List distances;
    for (int x = 0; x < size.width; ++x)
        distances.numbers.push_back(disc.log ? std::expm1(x * disc.step(size.width))
                                             : x * disc.step(size.width));
    List rays{{}, {size.height, 2}};
    for (int y = 0; y < size.height; ++y) {
        const double angle = whole_turn / size.height * y;
        rays.numbers.insert(rays.numbers.end(), {std::cos(angle), std::sin(angle)});
    }
    const auto [x, y] = primitive::polar_maps(exec::table_on(src.device(), distances, Type::f32), rays,
                                              disc.x, disc.y, static_cast<int>(src.shape().batch));
    return sample(src, x, y, how);
}

Image roll_up(const Image& src, const Disc& disc, Size size, const Sampling& how) {
    const auto [columns, rows] = extent_of(src);
    const Image from_centre =
        exec::table_on(src.device(), {{1, 0, -disc.x, 0, 1, -disc.y, 0, 0, 1}}, Type::f32);
    const auto [x, y] =
        primitive::matrix_maps(from_centre, false, 0, size, static_cast<int>(src.shape().batch));
    const auto [distance, angle] = cloom::cart_to_polar(x, y);
    const Image column = cloom::convert(disc.log ? cloom::log(cloom::add(distance, 1)) : distance, Type::f32,
                                        1 / disc.step(columns));
    // The last ray lies next to the first.
    return sample(cloom::copy_make_border(src, 1, 1, 0, 0, Border::wrap), column,
                  cloom::convert(angle, Type::f32, rows / whole_turn, 1), how);
}

}  // namespace

/// Unrolls a disc, with the angle down the rows and the distance along them, or rolls it up again. Places
/// outside the image give 0.
/// @opencv warpPolar
/// @bound interpolation=linear,cubic within=1 relative=3e-4  Coordinates are f32, and OpenCV's own depend on the processor's multiply-add.
/// @bound interpolation=lanczos4 within=3 relative=1e-2  OpenCV's weights come from a table.
/// @bound always share=0.005 tie=0.002  A coordinate so many pixels from a tie may round to the next pixel, or to the next 32nd of one where OpenCV rounds so.
/// @types T = u8 u16 i16 f16 f32 f64
/// @param center  The disc's centre, [x, y].
/// @param max_radius range=1e-6..1e6  Its radius.
/// @param dsize default=auto range=1..16777216  The result's size; about as many pixels as the disc has unless you say.
/// @param interpolation default=linear values=nearest,linear,cubic,area,lanczos4,linear_exact,nearest_exact,lanczos  nearest, linear, cubic or lanczos4.
/// @param log default=false  The columns follow the logarithm of the distance.
/// @param inverse_map default=false  Rolls an unrolled image up.
OP Image warp_polar(const Image& src, const List& center, double max_radius, std::optional<Size> dsize,
                    Interpolation interpolation, bool log, bool inverse_map) {
    if (center.numbers.size() != 2) refuse_argument("center", "center must be [x, y]");
    if (log && max_radius <= 1)
        refuse_argument("max_radius", "with log, max_radius must be over 1, but is {}", max_radius);
    const Disc disc{narrow_to(Type::f32, center.numbers[0]), narrow_to(Type::f32, center.numbers[1]),
                    max_radius, log};
    const Size size =
        dsize.value_or(Size(static_cast<int>(std::fmax(std::nearbyint(max_radius), 1)),
                            static_cast<int>(std::fmax(std::nearbyint(max_radius * std::numbers::pi), 1))));
    return (inverse_map ? roll_up : unroll)(src, disc, size, {interpolation, Border::constant, 0});
}

}  // namespace cloom::composite
