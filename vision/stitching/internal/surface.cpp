#include "stitching/internal/surface.hpp"

#include <algorithm>
#include <numbers>

namespace cloom::vision {
namespace {

Region region_between(Point low, Point high) {
    const Point size = high - low + Point{1, 1};
    if (const bool fits =
            std::max(size.x, size.y) <= 32768 && size.x * size.y <= 1 << 28 && norm_of(low) < 1 << 29;
        !fits)
        refuse("the result would have {:.0f}x{:.0f} pixels, and may have 32,768 a side and 2^28 in all",
               size.x, size.y);
    const auto left = static_cast<int>(low.x), top = static_cast<int>(low.y);
    return {left, top, static_cast<int>(high.x) - left + 1, static_cast<int>(high.y) - top + 1};
}

struct Bounds {
    Point low{HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL};

    void add(Point point) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
};

}  // namespace

Region union_of(const std::vector<Region>& regions) {
    Bounds bounds;
    for (const Region& region : regions) {
        bounds.add({1.0 * region.left, 1.0 * region.top});
        bounds.add({region.right() - 1.0, region.bottom() - 1.0});
    }
    return region_between(bounds.low, bounds.high);
}

Point Surface::place_of(Ray ray) const {
    const double around = std::atan2(ray.x, ray.z), level = std::hypot(ray.x, ray.z);
    if (projection_ == Projection::plane && ray.z <= 0)
        refuse("the view is too wide for a plane; use projection=spherical");
    return (projection_ == Projection::plane         ? Point{ray.x / ray.z, ray.y / ray.z}
            : projection_ == Projection::cylindrical ? Point{around, ray.y / level}
                                                     : Point{around, std::atan2(level, -ray.y)}) *
           scale_;
}

Region Surface::region_of(const Camera& camera, Size size) const {
    const Point last{size.width - 1.0, size.height - 1.0};
    Bounds bounds;
    for (int x = 0; x < size.width; ++x) {
        for (const double y : {0.0, last.y}) bounds.add(place_of(camera.ray_through({1.0 * x, y})));
    }
    for (int y = 0; y < size.height; ++y) {
        for (const double x : {0.0, last.x}) bounds.add(place_of(camera.ray_through({x, 1.0 * y})));
    }
    // A pole in the picture lies beyond all of its edge.
    for (const Ray pole : {Ray{0, -1, 0}, Ray{0, 1, 0}}) {
        const Ray seen = applied(camera.projection(), pole);
        if (seen.z <= 0 || seen.x < 0 || seen.y < 0 || seen.x > last.x * seen.z || seen.y > last.y * seen.z)
            continue;
        if (projection_ != Projection::spherical)
            refuse("a picture looks straight up or down; use projection=spherical");
        bounds.add(place_of(pole));
    }
    return region_between(bounds.low, bounds.high);
}

Image Surface::warped(const Image& picture, const Camera& camera, const Region& region) const {
    // A pixel's ray is its column's sideways and forward parts, times its row's radius, and its row's height.
    const bool is_flat = projection_ == Projection::plane, is_round = projection_ == Projection::spherical;
    std::vector<float> columns, rows;
    const auto add = [](std::vector<float>& table, double a, double b) {
        table.insert(table.end(), {static_cast<float>(a), static_cast<float>(b)});
    };
    for (int x = region.left; x < region.right(); ++x)
        add(columns, is_flat ? x / scale_ : std::sin(x / scale_), is_flat ? 1 : std::cos(x / scale_));
    for (int y = region.top; y < region.bottom(); ++y)
        add(rows, is_round ? std::sin(y / scale_) : 1, is_round ? -std::cos(y / scale_) : y / scale_);
    const Matrix matrix = camera.projection();
    const Device device = picture.device();
    const Size size = size_of_picture("src", picture);
    WholeKernel node(picture, {kernel_source("projection.cl")},
                     fmt::format("CHANNELS={}", picture.shape().channels));
    const Array result = node.blank(Type::u8, region.size(), 4);
    node.launch("project", {region.size(), 16}, picture, size, Image(columns, device), Image(rows, device),
                Image(std::vector<float>(matrix.begin(), matrix.end()), device), region.size(), result);
    return node.finish(result);
}

}  // namespace cloom::vision
