#include "base/shape.hpp"
#include "layout/internal/extent.hpp"

#include <algorithm>

namespace cloom::composite {

/// The image with another on top of it. What falls outside is cut off. If only the other has alpha, it is
/// blended in by that.
/// @opencv copyTo
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input other  An image of the same type and channels, or RGBA on RGB.
/// @param x default=0  The column of its left edge, which may be negative.
/// @param y default=0  The row of its top edge.
/// @input mask default=auto type=u8  One channel of the other's size. Only the pixels where it is not 0 are pasted.
OP Image paste(const Image& src, const Image& other, int x, int y, const std::optional<Image>& mask) {
    const bool blends = src.shape().channels == 3 && other.shape().channels == 4;
    if (other.shape().channels != src.shape().channels && !blends)
        refuse_argument("other", "other must have {} channels, as src has, but has {}", src.shape().channels,
                        other.shape().channels);
    if (mask && (!same_extent(mask->shape(), other.shape()) || mask->shape().channels != 1))
        refuse_argument("mask", "mask must have one channel and the size of other, but is {}",
                        describe(mask->shape()));
    const auto end = [](int start, std::int64_t length, std::int64_t side) {
        return static_cast<int>(std::clamp<std::int64_t>(start + length, 0, side));
    };
    const Size corner{std::max(x, 0), std::max(y, 0)};
    const Size size{end(x, other.shape().width, src.shape().width) - corner.width,
                    end(y, other.shape().height, src.shape().height) - corner.height};
    if (size.width <= 0 || size.height <= 0) return src;
    const auto visible = [&](const Image& image) {
        return rectangle_of(image, {corner.width - x, corner.height - y}, size);
    };
    Image piece = visible(other);
    if (blends) piece = primitive::lay_over(piece, rectangle_of(src, corner, size));
    if (mask) piece = cloom::select(piece, visible(*mask), rectangle_of(src, corner, size));
    return primitive::insert(src, piece, corner);
}

}  // namespace cloom::composite
