#pragma once

#include "internal/points.hpp"

#include <deque>
#include <functional>

// Shapes become runs of pixels on the host, and the device paints those. So the picture never leaves the
// device.
namespace cloom::vision {

/// Red, green and blue, from the lowest byte up.
struct Colour {
    int bytes;
    /// It was given as one number, so a gray picture stays gray.
    bool is_gray = false;
};

/// Reads a parameter `color`, which is green unless it is given.
Colour colour_of(const std::optional<ImageOrNumbers>& color);

/// Runs of pixels, which are painted in the order that they are added.
class Spans {
public:
    Spans(Size picture, Colour first_colour) : size(picture), colour(first_colour) {}

    /// The columns from `first` to `last`, as far as they lie in the picture. `cover` is from 0 to 255.
    void add(std::int64_t y, std::int64_t first, std::int64_t last, int cover = 255);

    /// The spans by rows, and then where each row's start.
    HostResults by_rows() const;

    const Size size;
    Colour colour;

private:
    struct Span {
        int y;
        /// As paint.cl reads it: the first and the last column, the colour and the cover.
        std::array<int, 4> run;
    };

    std::deque<Span> spans_;
};

/// The picture with what `draw` adds. That gets the lists for each image of the batch. With no lists, it runs
/// at once.
Image painted(const Image& src, Colour colour, const std::vector<Image>& lists,
              const std::function<void(Spans&, std::span<const ConstView>)>& draw);

}  // namespace cloom::vision
