#include "contours/internal/contours.hpp"

#include "base/samples.hpp"

#include <algorithm>
#include <numeric>

namespace cloom::vision {
namespace {

std::vector<std::byte> bytes_as(Type type, const std::vector<double>& numbers) {
    std::vector<std::byte> bytes(numbers.size() * size_of(type));
    for (std::size_t i = 0; i < numbers.size(); ++i)
        store_sample(type, numbers[i], &bytes[i * size_of(type)]);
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

// Andrew's monotone chains.
std::vector<std::size_t> hull_of(Contour contour) {
    std::vector<std::size_t> order(contour.size()), hull;
    std::iota(order.begin(), order.end(), 0);
    const auto point = [&](std::size_t i) { return contour[i]; };
    std::ranges::stable_sort(order, std::greater(), point);
    order.erase(std::ranges::unique(order, {}, point).begin(), order.end());
    if (order.size() == 1) return order;
    for (int chain = 0; chain < 2; ++chain) {
        const std::size_t start = hull.size();
        for (const std::size_t next : order) {
            while (hull.size() >= start + 2 &&
                   cross(point(hull.back()) - point(hull.end()[-2]), point(next) - point(hull.back())) <= 0)
                hull.pop_back();
            hull.push_back(next);
        }
        hull.pop_back();
        std::ranges::reverse(order);
    }
    return hull;
}

}  // namespace cloom::vision
