#include "tensor/internal/placements.hpp"

#include "base/fail.hpp"

#include <fmt/ranges.h>

#include <cmath>

namespace cloom::composite {
namespace {

/// An f32 holds every coordinate, and its fraction to well under a gray level's worth.
constexpr double farthest = 1 << 16;

Placement place(std::span<const double> box, Size size, bool letterbox) {
    const double x = std::nearbyint(box[0]), y = std::nearbyint(box[1]);
    const double width = std::nearbyint(box[2]), height = std::nearbyint(box[3]);
    const bool fits = width >= 1 && height >= 1 && width <= farthest && height <= farthest &&
                      std::abs(x) <= farthest && std::abs(y) <= farthest;
    if (!fits)
        refuse_argument("boxes",
                        "a box is [x, y, width, height], with sides of 1 to {} pixels, but one is [{}]",
                        farthest, fmt::join(box, ", "));
    const double zoom = std::min(size.width / width, size.height / height);
    const auto stretch = [&](double start, double length, double room) {
        const double scaled = letterbox ? std::max(std::nearbyint(length * zoom), 1.0) : room;
        return Stretch{start, length, std::floor((room - scaled) / 2), scaled};
    };
    return {stretch(x, width, size.width), stretch(y, height, size.height)};
}

}  // namespace

std::vector<Placement> placements_of(const Image& src, Size size, const std::optional<List>& boxes,
                                     bool letterbox) {
    const Shape& shape = src.shape();
    if (!boxes) {
        const std::array whole{0.0, 0.0, static_cast<double>(shape.width), static_cast<double>(shape.height)};
        return std::vector(static_cast<std::size_t>(shape.batch), place(whole, size, letterbox));
    }
    const std::size_t count = boxes->numbers.size() / 4;
    if (boxes->dims.size() > 1 ? boxes->dims.back() != 4 : boxes->numbers.size() != 4)
        refuse_argument("boxes", "boxes must be rows of [x, y, width, height]");
    if (shape.batch > 1 && std::cmp_not_equal(count, shape.batch))
        refuse_argument("boxes", "a batch of {} needs a box for each image, but there are {}", shape.batch,
                        count);
    std::vector<Placement> all;
    for (std::size_t i = 0; i < count; ++i)
        all.push_back(place(std::span(boxes->numbers).subspan(4 * i, 4), size, letterbox));
    return all;
}

}  // namespace cloom::composite
