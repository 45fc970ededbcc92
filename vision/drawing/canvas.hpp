#pragma once

#include "internal/pictures.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::vision {

/// Adds the part of a segment that crosses a picture to rows of x1, y1, x2 and y2. It takes doubles, since an
/// end may lie far away.
inline void add_clipped(std::vector<float>& segments, Size size, double x1, double y1, double x2, double y2) {
    double from = 0, to = 1;
    for (const auto& [start, span, side] :
         {std::tuple(x1, x2 - x1, size.width), std::tuple(y1, y2 - y1, size.height)}) {
        if (!std::isfinite(span) || (span == 0 && (start < -1 || start > side))) return;
        if (span == 0) continue;
        from = std::max(from, ((span > 0 ? -1 : side) - start) / span);
        to = std::min(to, ((span > 0 ? side : -1) - start) / span);
    }
    if (from > to) return;
    // Far ends leave a large error of rounding, which must not make a long stroke.
    for (const double part : {from, to})
        segments.insert(segments.end(),
                        {static_cast<float>(std::clamp<double>(x1 + part * (x2 - x1), -1, size.width)),
                         static_cast<float>(std::clamp<double>(y1 + part * (y2 - y1), -1, size.height))});
}

/// A colour copy of a picture, to draw on.
class Canvas {
public:
    Canvas(const Image& src, const std::optional<List>& color)
        : size_(size_of_picture("src", src)),
          channels_(std::max(src.shape().channels, 3)),
          colour_(packed(color.value_or(List{{0, 255, 0}}).numbers)),
          node_(src, {kernel_source("strokes.cl")}),
          picture_(node_.copy_of(src.shape().channels == 1 ? cloom::cvt_color(src, ColorConversion::gray2rgb)
                                                           : src)) {}

    Size size() const { return size_; }

    /// Around the points that the rows start with.
    void circles(const Image& centres, int radius) {
        node_.launch("draw_circles", {32, node_.input(centres).rows(), 64}, centres, radius, size_, channels_,
                     colour_, picture_);
    }

    /// Rows from `add_clipped`.
    void segments(const Image& rows) {
        node_.launch("draw_segments", {32, node_.input(rows).rows(), 64}, rows, size_, channels_, colour_,
                     picture_);
    }

    Image finish() { return node_.finish(picture_); }

private:
    static int packed(const std::vector<double>& levels) {
        if (levels.size() != 3 ||
            !std::ranges::all_of(levels, [](double level) { return level >= 0 && level <= 255; }))
            refuse_argument("color", "color must be red, green and blue, each from 0 to 255");
        return static_cast<int>(std::lrint(levels[0]) | std::lrint(levels[1]) << 8 |
                                std::lrint(levels[2]) << 16);
    }

    Size size_;
    int channels_, colour_;
    WholeKernel node_;
    Array picture_;
};

}  // namespace cloom::vision
