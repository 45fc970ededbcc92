#include "base/fail.hpp"
#include "primitives.hpp"

namespace cloom::composite {

/// Joins the channels of two to four images into one.
/// @opencv merge
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @input second  An image of the same size and type.
/// @input third default=auto  Likewise.
/// @input fourth default=auto  Likewise.
OP Image merge(const Image& src, const Image& second, const std::optional<Image>& third,
               const std::optional<Image>& fourth) {
    Image merged = src;
    for (const std::optional<Image>& next : {std::optional(second), third, fourth}) {
        if (!next) continue;
        const int before = merged.shape().channels;
        const int count = before + next->shape().channels;
        if (count > 4) refuse("an image may have 4 channels, but these come to {}", count);
        merged = primitive::append_channels(merged, *next, before, count);
    }
    return merged;
}

}  // namespace cloom::composite
