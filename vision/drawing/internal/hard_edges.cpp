#include "drawing/internal/pen.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

namespace cloom::vision {
namespace {

std::int64_t nearest(double coordinate) {
    const double shifted = coordinate + 0.5;
    const auto whole = static_cast<std::int64_t>(shifted);
    return shifted < static_cast<double>(whole) ? whole - 1 : whole;
}

/// Moves the ends of a segment onto the picture's edges, by whole pixels: first to its top and bottom, and
/// then to its sides. It is false if the segment misses the picture.
bool clip(Point& from, Point& to, Size size) {
    const Point last{size.width - 1.0, size.height - 1.0};
    const auto misses = [&](double Point::* axis) {
        return std::max(from.*axis, to.*axis) < 0 || std::min(from.*axis, to.*axis) > last.*axis;
    };
    for (const auto& [axis, other] : {std::pair(&Point::y, &Point::x), std::pair(&Point::x, &Point::y)}) {
        if (misses(axis) || misses(other)) return false;
        for (Point* end : {&from, &to}) {
            const double edge = std::clamp(end->*axis, 0.0, last.*axis);
            if (edge == end->*axis) continue;
            end->*other +=
                std::trunc((edge - end->*axis) * (to.*other - from.*other) / (to.*axis - from.*axis));
            end->*axis = edge;
        }
    }
    return true;
}

/// Bresenham's line, from left to right.
void thin_line(Spans& spans, Point from, Point to) {
    if (!clip(from, to, spans.size)) return;
    if (from.x > to.x) std::swap(from, to);
    const std::int64_t x = nearest(from.x), y = nearest(from.y), width = nearest(to.x) - x;
    const std::int64_t height = std::abs(nearest(to.y) - y), sign = to.y < from.y ? -1 : 1;
    for (std::int64_t row = 0, first = 0; row <= height; ++row) {
        if (height > width) first = (2 * width * row + height - 1) / (2 * height);
        const std::int64_t last = height > width  ? first
                                  : row == height ? width
                                                  : width * (2 * row + 1) / (2 * height);
        spans.add(y + sign * row, x + first, x + last);
        first = last + 1;
    }
}

/// Gathers the parts of a convex shape into one span for each row.
class Convex {
public:
    explicit Convex(Spans& spans) : size(spans.size), spans_(spans) {}

    /// The shape lies between these rows.
    void start(std::int64_t top, std::int64_t bottom) {
        top_ = std::max<std::int64_t>(top, 0);
        rows_.assign(std::max<std::int64_t>(std::min<std::int64_t>(bottom + 1, size.height) - top_, 0),
                     {INT64_MAX, INT64_MIN});
    }

    void add(std::int64_t y, std::int64_t first, std::int64_t last) {
        if (y < top_ || y >= top_ + std::ssize(rows_)) return;
        auto& [left, right] = rows_[y - top_];
        left = std::min(left, first);
        right = std::max(right, last);
    }

    void finish() {
        for (std::int64_t i = 0; i < std::ssize(rows_); ++i) spans_.add(top_ + i, rows_[i][0], rows_[i][1]);
    }

    const Size size;

private:
    Spans& spans_;
    std::int64_t top_ = 0;
    std::vector<std::array<std::int64_t, 2>> rows_;
};

/// A thin line whose ends lie between pixels.
void fine_line(Convex& spans, Point from, Point to) {
    const bool is_flat = std::abs(to.x - from.x) > std::abs(to.y - from.y);
    const auto turned = [&](Point point) { return is_flat ? point : Point{point.y, point.x}; };
    const auto add = [&](Point along_x) {
        const Point point = turned(along_x);
        spans.add(nearest(point.y), nearest(point.x), nearest(point.x));
    };
    from = turned(from);
    to = turned(to);
    if (from.x > to.x) std::swap(from, to);
    add(to);
    const double slope = from.x == to.x ? 0 : (to.y - from.y) / (to.x - from.x);
    const double side = is_flat ? spans.size.width : spans.size.height;
    for (std::int64_t i = std::max<std::int64_t>(nearest(-from.x) - 1, 0);
         i <= nearest(std::min(to.x, side) - from.x - 0.5); ++i)
        add(from + Point{1, slope} * static_cast<double>(i));
}

/// Half the width of a disc, so many rows from its centre; -1 past it.
std::int64_t half_width(std::int64_t radius, std::int64_t rows) {
    const std::int64_t square = radius * radius - rows * rows;
    if (square < 0) return -1;
    const auto root = static_cast<std::int64_t>(std::sqrt(static_cast<double>(square)));
    return root * root > square ? root - 1 : root;
}

template <class Target>
void round_shape(Target& spans, Point centre, std::int64_t radius, bool is_filled) {
    const std::int64_t x = nearest(centre.x), y = nearest(centre.y);
    for (std::int64_t row = std::max<std::int64_t>(y - radius, 0);
         row <= y + radius && row < spans.size.height; ++row) {
        const std::int64_t outer = half_width(radius, row - y);
        const std::int64_t inner =
            is_filled ? 0 : std::min(half_width(radius, std::abs(row - y) + 1) + 1, outer);
        spans.add(row, x - outer, inner == 0 ? x + outer : x - inner);
        if (inner > 0) spans.add(row, x + inner, x + outer);
    }
}

/// Where a side crosses each row, once its ends are moved to the nearest rows.
void add_crossings(Convex& shape, Point from, Point to) {
    if (from.y > to.y) std::swap(from, to);
    const std::int64_t top = nearest(from.y), bottom = nearest(to.y);
    const double slope = (to.x - from.x) / static_cast<double>(std::max<std::int64_t>(bottom - top, 1));
    for (std::int64_t y = std::max<std::int64_t>(top, 0); y < bottom && y < shape.size.height; ++y) {
        const std::int64_t x = nearest(from.x + static_cast<double>(y - top) * slope);
        shape.add(y, x, x);
    }
}

void thick_line(Convex& shape, Point from, Point to, int thickness) {
    const int reach = (thickness + 1) / 2;
    shape.start(nearest(std::min(from.y, to.y)) - reach - 1, nearest(std::max(from.y, to.y)) + reach + 1);
    for (const Point end : {from, to}) round_shape(shape, end, reach, true);
    const std::array band = band_along(from, to, reach);
    for (std::size_t i = 0; i < band.size(); ++i) {
        const Point a = band[i], b = band[(i + 1) % band.size()];
        if (a.y == b.y)
            shape.add(nearest(a.y), nearest(std::min(a.x, b.x)), nearest(std::max(a.x, b.x)));
        else
            fine_line(shape, a, b);
        add_crossings(shape, a, b);
    }
    shape.finish();
}

}  // namespace

void draw_hard_paths(Spans& spans, const std::vector<Points>& paths, bool is_closed, int thickness) {
    Convex shape(spans);
    for_sides(paths, is_closed, [&](Point from, Point to) {
        thickness > 1 ? thick_line(shape, from, to, thickness) : thin_line(spans, from, to);
    });
    if (thickness > 0) return;
    for_inner_stretches(paths, 0, 1, spans.size.height, [&](std::int64_t y, double left, double right) {
        spans.add(y, nearest(std::ceil(left)), nearest(std::floor(right)));
    });
}

void draw_hard_circle(Spans& spans, Point centre, double radius, int thickness) {
    if (thickness <= 1) return round_shape(spans, centre, nearest(radius), thickness < 0);
    // OpenCV draws a thick circle as a polygon with so many sides.
    const int sides = radius < 3 ? 4 : radius < 10 ? 12 : radius < 15 ? 20 : 72;
    const auto corner = [&](int i) {
        const double angle = 2 * std::numbers::pi * i / sides;
        const auto fixed = [&](double part) { return std::nearbyint(part * radius * 0x1p16) / 0x1p16; };
        return centre + Point{fixed(std::cos(angle)), fixed(std::sin(angle))};
    };
    Convex shape(spans);
    Point last = corner(0);
    for (int i = 1; i <= sides; ++i) {
        const Point next = corner(i);
        thick_line(shape, std::exchange(last, next), next, thickness);
    }
}

}  // namespace cloom::vision
