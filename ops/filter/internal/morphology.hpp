#pragma once

#include "primitives.hpp"

namespace cloom::composite {

/// An element, and how it is applied. With no border, the pixels outside the image are ignored.
class Morphology {
public:
    Morphology(Size ksize, Size anchor, int iterations, MorphShape shape, const std::optional<List>& element,
               std::optional<Border> border, double border_value);

    Image erode(const Image& src) const { return extreme(src, cells_that_are(0), false); }
    Image dilate(const Image& src) const { return extreme(src, cells_that_are(0), true); }
    Image hit_or_miss(const Image& src) const;

private:
    /// 1 for each cell of this sign or, for 0, of either.
    List cells_that_are(int sign) const;
    Image extreme(const Image& src, const List& cells, bool greatest) const;
    Image over_rectangle(const Image& src, bool greatest) const;

    Size size_;
    Size anchor_;
    int iterations_;
    /// Empty for a rectangle.
    std::vector<double> cells_;
    std::optional<Border> border_;
    double border_value_;
};

}  // namespace cloom::composite
