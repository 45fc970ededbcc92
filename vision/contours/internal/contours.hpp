#pragma once

#include "internal/points.hpp"

#include <functional>

// Many contours are two lists: the points of them all, and a row for each that starts with its first point's
// row and its number of points.
namespace cloom::vision {

using Contour = std::span<const Point>;

/// The inputs of a host step that works on contours: the points, and the rows if there are any.
std::vector<Image> contour_inputs(const char* name, const Image& points, const std::optional<Image>& contours,
                                  std::int64_t batch);

/// Cuts the points into the contours that such inputs name. With no rows, they are all one.
std::vector<Contour> contours_in(const Points& points, std::span<const ConstView> inputs);

/// A list with a row of so many numbers for each contour.
Image measure_contours(const Image& points, const std::optional<Image>& contours, Type type, int columns,
                       const std::function<std::vector<double>(Contour)>& measure);

/// Replaces each contour by another. The points keep their type, and the rows their further columns.
std::vector<Image> change_contours(const Image& points, const std::optional<Image>& contours,
                                   const std::function<Points(Contour)>& change);

/// It is positive for a contour that runs clockwise in a picture.
double signed_area(Contour contour);
double length_along(Contour contour, bool is_closed);

/// The convex hull's corners, clockwise in a picture from the rightmost.
Points hull_of(Contour contour);

}  // namespace cloom::vision
