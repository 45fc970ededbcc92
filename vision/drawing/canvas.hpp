#pragma once

#include "parts/lists.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::vision {

/// A colour copy of a picture, to draw on.
class Canvas {
public:
    Canvas(const Image& src, const std::optional<List>& color)
        : size_(size_of_picture("src", src)),
          colour_(packed(color.value_or(List{{0, 255, 0}}).numbers)),
          picture_(src.shape().channels == 1 ? cloom::cvt_color(src, ColorConversion::gray2rgb)
                                             : cloom::bitwise_or(src, src)) {}

    /// What is not finite is left out.
    void circle(float x, float y) {
        if (std::isfinite(x) && std::isfinite(y)) centres_.insert(centres_.end(), {x, y, x, y});
    }

    /// Only the part that crosses the picture is kept.
    void segment(double x1, double y1, double x2, double y2) {
        double from = 0, to = 1;
        for (const auto& [start, span, side] :
             {std::tuple(x1, x2 - x1, size_.width), std::tuple(y1, y2 - y1, size_.height)}) {
            if (!std::isfinite(span) || (span == 0 && (start < -1 || start > side))) return;
            if (span == 0) continue;
            from = std::max(from, ((span > 0 ? -1 : side) - start) / span);
            to = std::min(to, ((span > 0 ? side : -1) - start) / span);
        }
        if (from > to) return;
        // Far ends leave a large error of rounding, which must not make a long stroke.
        for (const double part : {from, to})
            segments_.insert(
                segments_.end(),
                {static_cast<float>(std::clamp<double>(x1 + part * (x2 - x1), -1, size_.width)),
                 static_cast<float>(std::clamp<double>(y1 + part * (y2 - y1), -1, size_.height))});
    }

    Image finish(int radius = 3) const {
        const Kernels kernels(picture_.device(), "strokes.cl");
        for (const auto* strokes : {&segments_, &centres_}) {
            const int count = static_cast<int>(strokes->size() / 4);
            if (count > 0)
                kernels.run("draw", {{32, count}, 64}, list_from(*strokes, 4, picture_.device()), count,
                            strokes == &centres_ ? radius : 0, size_, picture_.shape().channels, colour_,
                            picture_);
        }
        return picture_;
    }

private:
    static int packed(const std::vector<double>& levels) {
        if (levels.size() != 3 ||
            !std::ranges::all_of(levels, [](double level) { return level >= 0 && level <= 255; }))
            refuse_argument("color", "color must be red, green and blue, each from 0 to 255");
        return static_cast<int>(std::lrint(levels[0]) | std::lrint(levels[1]) << 8 |
                                std::lrint(levels[2]) << 16);
    }

    Size size_;
    int colour_;
    Image picture_;
    std::vector<float> centres_, segments_;
};

}  // namespace cloom::vision
