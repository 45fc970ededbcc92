#pragma once

#include "base/fail.hpp"
#include "base/shape.hpp"
#include "layout/internal/extent.hpp"
#include "primitives.hpp"

namespace cloom::composite {

struct YuvLayout {
    explicit YuvLayout(YuvFormat format);

    Size chroma_size(Size frame) const;
    /// Where the first or the second sample of chroma lies among those that are interleaved with it.
    int offset_of(int index) const {
        return planes == 1 ? 2 * index + (luma_second ? 0 : 1) : planes == 2 ? index : 0;
    }
    /// The shape in which OpenCV holds such a frame. Throws for a size that it cannot hold.
    Shape array_shape(Size frame) const;

    /// How often chroma is halved along each axis.
    Size shift = 1;
    /// 1 if all three samples are interleaved, 2 if U and V are, or 3.
    int planes = 3;
    bool v_first = false;
    bool luma_second = false;
};

Image rgb_of(const Image& y, const Image& u, const Image& v, YuvMatrix matrix, YuvRange range);

/// Y, U and V, each at the full size.
std::array<Image, 3> yuv_of(const Image& rgb, YuvMatrix matrix, YuvRange range);

}  // namespace cloom::composite
