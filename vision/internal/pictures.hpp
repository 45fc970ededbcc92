#pragma once

#include "base/fail.hpp"
#include "base/shape.hpp"
#include "detail/lists.hpp"
#include "vision_primitives.hpp"

namespace cloom::vision {

using namespace detail;

/// The size of a picture, or of each in a batch. Throws past the limits that the kernels' indices have.
Size size_of_picture(const char* name, const Image& picture);

/// Throws unless the second picture has the size, the channels and the batch of the first.
void check_alike(const Image& first, const char* name, const Image& second);

}  // namespace cloom::vision

namespace cloom::composite {
using namespace vision;
}
