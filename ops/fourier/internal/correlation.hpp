#pragma once

#include "primitives.hpp"

namespace cloom::composite {

/// For each place where the kernel fits the image, the sum of the products of their samples, over all
/// channels. A kernel of one channel serves each by itself, and the result then has the channels of the
/// image. Both are f32 or both f64. It transforms strips of rows that depend only on the two sizes, and runs
/// in bands.
Image correlate_by_transform(const Image& src, const Image& kernel);

}  // namespace cloom::composite
