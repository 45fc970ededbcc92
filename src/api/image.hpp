#pragma once

#include "record/node.hpp"

// What the public functions share about images.
namespace cloom::exec {

/// Throws for a view that cannot be right.
ConstView checked(const ConstView& view);
/// The same, and for one that does not fit the image.
void check_target(const Image& image, const View& target);

Image image_of(Type type, const Shape& shape, runtime::Context& context, Storage storage);

/// Queues the image's work, or sends the samples that the host holds, so that its buffer may be used.
void put_on_device(const Image& image);

/// The image, with its work queued, in memory that the host may copy and map.
Image computed(const Image& image);

/// An image with a buffer that nothing has written yet.
Image blank_image(Type type, const Shape& shape, const Device& device);

/// The value as the graph layer sees it. It points into `value`.
graph::Given to_given(const Value& value);

}  // namespace cloom::exec
