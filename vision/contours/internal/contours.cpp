#include "contours/internal/contours.hpp"

#include "base/samples.hpp"

#include <algorithm>

namespace cloom::vision {
namespace {

std::vector<std::byte> bytes_as(Type type, const std::vector<double>& numbers) {
    const std::size_t size = size_of(type);
    std::vector<std::byte> bytes(numbers.size() * size);
    for (std::size_t i = 0; i < numbers.size(); ++i) store_sample(type, numbers[i], &bytes[i * size]);
    return bytes;
}

}  // namespace

std::vector<Image> contour_inputs(const char* name, const Image& points, const std::optional<Image>& contours,
                                  std::int64_t batch) {
    std::vector inputs{list_per_image(name, points, 2, batch)};
    if (contours) inputs.push_back(list_per_image("contours", *contours, 2, batch));
    return inputs;
}

std::vector<Contour> contours_in(const Points& points, std::span<const ConstView> inputs) {
    if (inputs.size() == 1) return {points};
    std::vector<Contour> contours;
    for (const auto [start, length] : points_in(inputs[1])) {
        if (start < 0 || length < 0 || start + length > static_cast<double>(points.size()))
            refuse("a contour has {} points from the row {} on, but there are {} points", length, start,
                   points.size());
        contours.push_back(
            Contour(points).subspan(static_cast<std::size_t>(start), static_cast<std::size_t>(length)));
    }
    return contours;
}

Image measure_contours(const Image& points, const std::optional<Image>& contours, Type type, int columns,
                       const std::function<std::vector<double>(Contour)>& measure) {
    const auto measure_all = [=](std::span<const ConstView> inputs) {
        const Points all = finite_points_in(inputs[0]);
        std::vector<double> rows;
        for (const Contour contour : contours_in(all, inputs))
            std::ranges::copy(contour.empty() ? std::vector<double>(columns) : measure(contour),
                              std::back_inserter(rows));
        return HostResults{bytes_as(type, rows)};
    };
    const std::int64_t batch = images_in(points);
    return joined(host_step("measure", contour_inputs("src", points, contours, batch),
                            {list_format(type, columns, batch)}, measure_all)
                      .front());
}

std::vector<Image> change_contours(const Image& points, const std::optional<Image>& contours,
                                   const std::function<Points(Contour)>& change) {
    const std::int64_t batch = images_in(points);
    const std::vector<Image> given = contour_inputs("src", points, contours, batch);
    const int columns = contours ? columns_of(given[1]) : 2;
    const auto change_all = [=](std::span<const ConstView> inputs) {
        const Points all = finite_points_in(inputs[0]);
        std::vector<double> numbers, rows;
        std::int64_t row = 0;
        for (const Contour contour : contours_in(all, inputs)) {
            const Points changed = contour.empty() ? Points() : change(contour);
            rows.insert(rows.end(),
                        {static_cast<double>(numbers.size()) / 2, static_cast<double>(changed.size())});
            for (int i = 2; i < columns; ++i) rows.push_back(number_at(inputs[1], row, i));
            for (const Point point : changed) numbers.insert(numbers.end(), {point.x, point.y});
            ++row;
        }
        return HostResults{bytes_as(inputs[0].type, numbers), bytes_as(Type::i32, rows)};
    };
    return joined(host_step("change", given,
                            {list_format(points.type(), 2, batch), list_format(Type::i32, columns, batch)},
                            change_all));
}

double signed_area(Contour contour) {
    double twice = 0;
    for (std::size_t i = 2; i < contour.size(); ++i)
        twice += cross(contour[i - 1] - contour[0], contour[i] - contour[0]);
    return twice / 2;
}

double length_along(Contour contour, bool is_closed) {
    double length = is_closed ? norm_of(contour.front() - contour.back()) : 0;
    for (std::size_t i = 1; i < contour.size(); ++i) length += norm_of(contour[i] - contour[i - 1]);
    return length;
}

// Andrew's monotone chains, each through the points on its side of the line between the extremes.
Points hull_of(Contour contour) {
    const auto is_before = [](Point a, Point b) { return a.x < b.x || (a.x == b.x && a.y < b.y); };
    auto [to, from] = std::ranges::minmax(contour, is_before);
    if (from == to) return {from};
    Points hull, side;
    side.reserve(contour.size());
    for (int chain = 0; chain < 2; ++chain, std::swap(from, to)) {
        side.clear();
        std::ranges::copy_if(contour, std::back_inserter(side),
                             [&](Point point) { return cross(to - from, point - from) < 0; });
        // A contour's points come in long runs, which merging keeps.
        std::ranges::stable_sort(side, is_before);
        if (chain == 0) std::ranges::reverse(side);
        side.push_back(to);
        const std::size_t start = hull.size();
        hull.push_back(from);
        for (const Point next : side) {
            while (hull.size() >= start + 2 && cross(hull.back() - hull.end()[-2], next - hull.back()) <= 0)
                hull.pop_back();
            hull.push_back(next);
        }
        hull.pop_back();
    }
    return hull;
}

}  // namespace cloom::vision
