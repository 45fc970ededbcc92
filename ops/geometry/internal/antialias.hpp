#pragma once

#include "primitives.hpp"

// Resizing as Pillow does it: the filter widens as the picture shrinks, and takes one axis at a time.
namespace cloom::composite {

/// One picture among the samples of an array.
struct Picture {
    Size size;
    /// In samples, for pictures that are packed into one row: where it starts, and from one row to the next.
    int start = 0, pitch = 0;
    bool is_mirrored = false;
};

/// The type in which pictures of this type are resized.
Type antialiased_type(Type type);

/// Resizes each image of the batch.
Image resize_antialiased(const Image& src, Size size, Interpolation interpolation);

/// Makes a batch of the pictures that are packed in one row of u8 or f32, in one launch. It reads up to
/// 16 samples past the last.
Image resize_packed(const Image& samples, const std::vector<Picture>& pictures, int channels, Size size,
                    Interpolation interpolation);

}  // namespace cloom::composite
