#include "base/samples.hpp"
#include "primitives.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::composite {

/// Shrinks the image to fit a box, with no aliasing. It keeps the aspect, weighs colours by their alpha, and
/// never enlarges.
/// @bound always within=1  The reference is OpenCV's area resize of the premultiplied image.
/// @types T = u8 u16 f16 f32
/// @param size range=1..  The box.
OP Image thumbnail(const Image& src, Size size) {
    const auto width = static_cast<double>(src.shape().width);
    const auto height = static_cast<double>(src.shape().height);
    const double zoom = std::min(size.width / width, size.height / height);
    if (zoom >= 1) return src;
    const auto shrunk = [&](const Image& image) {
        const auto scaled = [&](double length) {
            return static_cast<int>(std::max(std::round(length * zoom), 1.0));
        };
        return cloom::resize(image, scaled(width), scaled(height), Interpolation::area);
    };
    if (src.shape().channels != 4) return shrunk(src);
    // Alpha may keep its scale, since the colours are divided by it again.
    return cloom::convert(cloom::unpremultiply(shrunk(cloom::premultiply(cloom::convert(src, Type::f32)))),
                          src.type());
}

}  // namespace cloom::composite
