#pragma once

#include "camera/internal/yuv.hpp"

namespace cloom::composite {

/// Whether one kernel can thin the chroma of planes like `y`, which `yuv_of` gave, and write all the samples.
bool suits_one_pass(const Image& y, const YuvLayout& layout);

/// That kernel. It gives the three planes if they are to be `apart`, and else one array of the layout's
/// shape.
std::vector<Image> in_one_pass(const std::array<Image, 3>& planes, const YuvLayout& layout, bool apart);

}  // namespace cloom::composite
