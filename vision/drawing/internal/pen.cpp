#include "drawing/internal/pen.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace cloom::vision {
namespace {

double placed(double coordinate, bool keeps_fraction) {
    constexpr double farthest = 1 << 30;
    if (std::abs(coordinate) > farthest)
        refuse("a shape may reach 2^30 pixels from the origin, but one has {}", coordinate);
    return keeps_fraction ? coordinate : std::nearbyint(coordinate);
}

}  // namespace

void Pen::paths(Spans& spans, const std::vector<Contour>& all, bool is_closed) const {
    std::vector<Points> usable;
    for (const Contour contour : all) {
        Points& path = usable.emplace_back();
        for (const Point point : contour) {
            if (point.is_finite()) path.push_back({placed(point.x, is_smooth), placed(point.y, is_smooth)});
        }
    }
    (is_smooth ? draw_smooth_paths : draw_hard_paths)(spans, usable, is_closed || thickness < 0, thickness);
}

void Pen::circle(Spans& spans, Point centre, double radius) const {
    if (radius < 0) refuse("a circle has the radius {}", radius);
    if (!centre.is_finite() || !std::isfinite(radius)) return;
    (is_smooth ? draw_smooth_circle : draw_hard_circle)(
        spans, {placed(centre.x, is_smooth), placed(centre.y, is_smooth)}, placed(radius, is_smooth),
        thickness);
}

void Pen::rectangle(Spans& spans, Point first, Point last) const {
    if (!first.is_finite() || !last.is_finite()) return;
    const Points corners{first, {last.x, first.y}, last, {first.x, last.y}};
    paths(spans, {corners}, true);
}

void for_inner_stretches(const std::vector<Points>& paths, double origin, double density, std::int64_t rows,
                         const std::function<void(std::int64_t, double, double)>& visit) {
    const auto first_row_from = [&](double y) {
        return std::clamp<std::int64_t>(std::llrint(std::ceil((y - origin) * density)), 0, rows);
    };
    std::vector<std::pair<std::int64_t, double>> crossings;
    for_sides(paths, true, [&](Point top, Point bottom) {
        if (top.y > bottom.y) std::swap(top, bottom);
        for (std::int64_t row = first_row_from(top.y), end = first_row_from(bottom.y); row < end; ++row) {
            const double y = origin + static_cast<double>(row) / density;
            crossings.emplace_back(row, top.x + (y - top.y) * (bottom.x - top.x) / (bottom.y - top.y));
        }
        if (crossings.size() > 1U << 26U) refuse("a drawing may have 2^25 runs of pixels");
    });
    if (crossings.empty()) return;
    // Counting puts them in their rows, which leaves only a few to sort in each.
    const auto [top, bottom] = std::ranges::minmax(crossings | std::views::keys);
    std::vector<std::size_t> starts(static_cast<std::size_t>(bottom - top + 2));
    for (const auto& [row, x] : crossings) ++starts[row - top];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<double> columns(crossings.size());
    for (const auto& [row, x] : crossings) columns[--starts[row - top]] = x;
    for (std::int64_t row = top; row <= bottom; ++row) {
        const std::span own(columns.data() + starts[row - top], columns.data() + starts[row - top + 1]);
        std::ranges::sort(own);
        for (std::size_t i = 0; i < own.size(); i += 2) visit(row, own[i], own[i + 1]);
    }
}

}  // namespace cloom::vision
