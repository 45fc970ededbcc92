#include "internal/points.hpp"

#include "base/samples.hpp"
#include "detail/calls.hpp"

#include <algorithm>

namespace cloom::vision {

double number_at(const ConstView& list, std::int64_t row, int column) {
    if (list.type == Type::i32) return row_of<std::int32_t>(list, row)[column];
    if (list.type == Type::f32) return row_of<float>(list, row)[column];
    return load_sample(list.type, row_of<char>(list, row) + column * size_of(list.type));
}

Points points_in(const ConstView& list) {
    Points points(static_cast<std::size_t>(list.shape.height));
    const auto read = [&]<class T>(T) {
        for (std::int64_t row = 0; row < list.shape.height; ++row) {
            const T* const numbers = row_of<T>(list, row);
            points[row] = {static_cast<double>(numbers[0]), static_cast<double>(numbers[1])};
        }
        return std::move(points);
    };
    if (list.type == Type::i32) return read(std::int32_t{});
    if (list.type == Type::f32) return read(float{});
    for (std::int64_t row = 0; row < list.shape.height; ++row)
        points[row] = {number_at(list, row, 0), number_at(list, row, 1)};
    return points;
}

Points finite_points_in(const ConstView& list) {
    Points points = points_in(list);
    for (std::size_t i = 0; i < points.size() && is_float(list.type); ++i) {
        if (!points[i].is_finite()) refuse("the point in row {} is ({}, {})", i, points[i].x, points[i].y);
    }
    return points;
}

Image as_list(const ImageOrNumbers& given, const Image& like) {
    if (const auto* image = std::get_if<Image>(&given.value)) return *image;
    const List& list = std::get<List>(given.value);
    const std::int64_t rows = list.dims.size() > 1 ? list.dims.front() : 1;
    return Image(ConstView{list.numbers.data(), Type::f64, {std::ssize(list.numbers) / rows, rows}},
                 like.device());
}

std::vector<std::vector<double>> rows_of(const char* name, const ImageOrNumbers& given, std::size_t columns) {
    List list;
    if (const auto* image = std::get_if<Image>(&given.value)) {
        forget_call();
        list.dims = image->shape().dims();
        image->view([&](const ConstView& view) {
            for (std::int64_t row = 0; row < view.shape.height * view.shape.batch; ++row) {
                for (int i = 0; i < columns_of(*image); ++i) list.numbers.push_back(number_at(view, row, i));
            }
        });
    } else {
        list = std::get<List>(given.value);
    }
    const std::size_t length =
        list.numbers.size() / std::max<std::size_t>(list.dims.size() > 1 ? list.dims.front() : 1, 1);
    if (length != columns)
        refuse_argument(name, "{} must have rows of {} numbers, but has rows of {}", name, columns, length);
    if (!std::ranges::all_of(list.numbers, [](double number) { return std::isfinite(number); }))
        refuse_argument(name, "{} holds a number that is not finite", name);
    std::vector<std::vector<double>> rows;
    for (auto row = list.numbers.begin(); row != list.numbers.end(); row += std::ptrdiff_t(columns))
        rows.emplace_back(row, row + std::ptrdiff_t(columns));
    return rows;
}

}  // namespace cloom::vision
