#include "api/operators/tables.hpp"
#include "primitives.hpp"

#include <cmath>
#include <numbers>

namespace cloom::composite {

/// A window that fades to 0 at the edges, for phase_correlate. Like OpenCV's, it is the square root of the
/// product of two Hann windows.
/// @opencv createHanningWindow
/// @types T = f32 f64
/// @param win_size range=2..16777216  Its width and height.
/// @param type default=f32 binds=T  Its type.
OP Image create_hanning_window(Size win_size, Type type) {
    const auto half_wave = [&](int count) {
        List wave;
        for (int i = 0; i < count; ++i)
            wave.numbers.push_back(std::sin(std::numbers::pi * std::min(i, count - 1 - i) / (count - 1)));
        return exec::table_on(Device(), wave, type);
    };
    return primitive::outer_product(half_wave(win_size.width), half_wave(win_size.height), win_size, type);
}

}  // namespace cloom::composite
