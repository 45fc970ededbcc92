#pragma once

#include "internal/pictures.hpp"

#include <cmath>

// Lists of points as host steps see them.
namespace cloom::vision {

struct Point {
    double x, y;

    Point operator+(Point other) const { return {x + other.x, y + other.y}; }
    Point operator-(Point other) const { return {x - other.x, y - other.y}; }
    Point operator*(double factor) const { return {x * factor, y * factor}; }
    auto operator<=>(const Point&) const = default;

    bool is_finite() const { return std::isfinite(x) && std::isfinite(y); }
};

using Points = std::vector<Point>;

inline double dot(Point a, Point b) {
    return a.x * b.x + a.y * b.y;
}

inline double cross(Point a, Point b) {
    return a.x * b.y - a.y * b.x;
}

inline double norm_of(Point a) {
    return std::sqrt(dot(a, a));
}

/// A sample of any type.
double number_at(const ConstView& list, std::int64_t row, int column);

/// The first two numbers of each row.
Points points_in(const ConstView& list);

/// The same, but it throws for one that is not finite.
Points finite_points_in(const ConstView& list);

/// An argument that may be numbers, as an array on the device of `like`. A flat list becomes one row.
Image as_list(const ImageOrNumbers& given, const Image& like);

/// The same, as rows on the host. An array is computed for that, so the call is not remembered. A list of one
/// axis is one row. Throws unless each row has `columns` finite numbers.
std::vector<std::vector<double>> rows_of(const char* name, const ImageOrNumbers& given, std::size_t columns);

}  // namespace cloom::vision
