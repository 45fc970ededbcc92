#include "filter/internal/morphology.hpp"
#include "base/fail.hpp"
#include "base/samples.hpp"
#include "detail/routines.hpp"
#include "filter/internal/linear.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::composite {
namespace {

std::vector<double> cells_of(MorphShape shape, Size size, Size anchor) {
    std::vector<double> cells;
    const int centre = size.width / 2;
    const int radius = size.height / 2;
    const double inverse_square = radius > 0 ? 1.0 / (radius * radius) : 0;
    for (int y = 0; y < size.height; ++y) {
        const int rise = std::abs(y - radius);
        const double half_width =
            shape == MorphShape::diamond
                ? radius - rise
                : std::nearbyint(centre * std::sqrt((radius * radius - rise * rise) * inverse_square));
        for (int x = 0; x < size.width; ++x) {
            const bool is_set = shape == MorphShape::cross ? x == anchor.width || y == anchor.height
                                                           : std::abs(x - centre) <= half_width;
            cells.push_back(is_set ? 1 : 0);
        }
    }
    return cells;
}

/// For an element such as a disc, how far its rows reach to each side, from its middle row outward. Empty
/// unless it is symmetric about its anchor, no row is longer than one nearer the middle, and lines pay.
std::vector<int> nested_reaches(const List& cells, Size size, Size anchor) {
    constexpr int least_cells = 100, largest_side = 65;
    if (size.width != 2 * anchor.width + 1 || size.height != 2 * anchor.height + 1 ||
        std::ssize(cells.numbers) < least_cells || std::max(size.width, size.height) > largest_side)
        return {};
    std::vector<int> reaches;
    for (int y = anchor.height; y < size.height; ++y) {
        const auto row = cells.numbers.begin() + std::ptrdiff_t{y} * size.width;
        reaches.push_back(static_cast<int>(std::count(row, row + size.width, 1)) / 2);
    }
    for (int i = 0; i < size.width * size.height; ++i) {
        const bool is_inside =
            std::abs(i % size.width - anchor.width) <= reaches[std::abs(i / size.width - anchor.height)];
        if (is_inside != (cells.numbers[i] != 0)) return {};
    }
    return std::ranges::is_sorted(reaches, std::greater()) ? reaches : std::vector<int>();
}

/// Such an element is a union of rectangles. From the tallest to the widest, each grows the extremes of the
/// rows a little, and those of the rectangles so far.
Image over_nested_rows(const Image& src, const std::vector<int>& reaches, bool greatest) {
    const auto grown = [&](const Image& image, Size reach) {
        if (reach.width + reach.height == 0) return image;
        return (greatest ? primitive::line_max : primitive::line_min)(image, reach, reach, Border::replicate,
                                                                      0);
    };
    int last = static_cast<int>(reaches.size()) - 1;
    Image rows = grown(src, {reaches[last], 0}), all = rows;
    for (int y = last - 1; y >= 0; --y) {
        if (reaches[y] == reaches[last]) continue;
        rows = grown(rows, {reaches[y] - reaches[last], 0});
        const Image taller = grown(all, {0, last - y});
        all = greatest ? cloom::max(taller, rows) : cloom::min(taller, rows);
        last = y;
    }
    return grown(all, {0, last});
}

}  // namespace

Morphology::Morphology(Size ksize, Size anchor, int iterations, MorphShape shape,
                       const std::optional<List>& element, std::optional<Border> border, double border_value)
    : size_(element ? window_of("element", *element) : ksize),
      anchor_(anchor_in(size_, anchor)),
      iterations_(iterations),
      border_(border),
      border_value_(border_value) {
    if (element) cells_ = element->numbers;
    if (!element && shape != MorphShape::rect) cells_ = cells_of(shape, size_, anchor_);
    if (element && std::ranges::count(cells_, 0) == std::ssize(cells_))
        refuse_argument("element", "element is all zeros");
}

List Morphology::cells_that_are(int sign) const {
    List list;
    for (const double cell : cells_)
        list.numbers.push_back((sign == 0 ? cell != 0 : cell * sign > 0) ? 1 : 0);
    return list;
}

Image Morphology::over_rectangle(const Image& src, bool greatest) const {
    const Size before{anchor_.width * iterations_, anchor_.height * iterations_};
    const Size after{(size_.width - 1) * iterations_ - before.width,
                     (size_.height - 1) * iterations_ - before.height};
    // A rectangle that reaches past the edge holds the edge too, so repeating the edge adds nothing.
    const auto pass = [&](const Image& image, Size back, Size forth) {
        if (back.width + back.height + forth.width + forth.height == 0) return image;
        return (greatest ? primitive::line_max : primitive::line_min)(
            image, back, forth, border_.value_or(Border::replicate), border_value_);
    };
    return pass(pass(src, {before.width, 0}, {after.width, 0}), {0, before.height}, {0, after.height});
}

Image Morphology::extreme(const Image& src, const List& cells, bool greatest) const {
    if (std::ranges::count(cells.numbers, 0) == 0) return over_rectangle(src, greatest);
    const double ignored = greatest ? lowest_of(src.type()) : highest_of(src.type());
    // The lines' lengths are compiled in, and a CPU's compiler would take seconds for each size.
    const bool may_use_lines = !border_ && !is_float(src.type()) && !detail::limits_for(src).is_cpu;
    const std::vector<int> reaches =
        may_use_lines ? nested_reaches(cells, size_, anchor_) : std::vector<int>();
    Image result = src;
    for (int i = 0; i < iterations_; ++i) {
        result = !reaches.empty() ? over_nested_rows(result, reaches, greatest)
                                  : (greatest ? primitive::element_max : primitive::element_min)(
                                        result, cells, size_, anchor_, border_.value_or(Border::constant),
                                        border_ ? border_value_ : ignored);
    }
    return result;
}

Image Morphology::hit_or_miss(const Image& src) const {
    if (src.type() != Type::u8 || src.shape().channels != 1)
        refuse_argument("op", "hitmiss needs one channel of u8");
    const List misses = cells_that_are(-1);
    Image hit = extreme(src, cells_that_are(1), false);
    if (std::ranges::count(misses.numbers, 1) == 0) return hit;
    return cloom::bitwise_and(hit, extreme(cloom::bitwise_not(src), misses, false));
}

}  // namespace cloom::composite
