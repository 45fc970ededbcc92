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

/// Each side times a factor, rounded, and at least 1.
Size scaled(Size size, double factor);

/// The pictures one by one, with each batch taken apart. Throws if there are fewer than `least`.
std::vector<Image> single_pictures(const std::vector<Image>& pictures, int least);

/// The same, but it throws unless they have one size.
std::vector<Image> pictures_of_one_size(const std::vector<Image>& pictures, int least);

/// Pictures of one size as a batch.
Image stacked(const std::vector<Image>& pictures);

/// One picture that holds others, each with its top left pixel at a corner. The x of a corner is a multiple
/// of 16.
Image atlas_of(const std::vector<Image>& pictures, const std::vector<Size>& corners, Size size);

/// Whether an operator that follows a video has been given its own last state, and not a frame or nothing.
/// Throws if it is neither a frame like `src` nor has this format.
bool is_state(const char* name, const std::optional<Image>& given, const Image& src, Type type, Size size);

}  // namespace cloom::vision

namespace cloom::composite {
using namespace vision;
}
