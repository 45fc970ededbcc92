#pragma once

#include "internal/planes.hpp"

namespace cloom::vision {

/// What `hog` and `hog_detect` both take.
struct HogOptions {
    std::optional<Size> window, window_stride;
    Size padding, block, block_stride, cell;
    int bins;
    bool takes_roots, is_signed;
};

/// How windows, blocks and cells lie in a picture.
class HogLayout {
public:
    /// Throws if they do not fit each other.
    HogLayout(const HogOptions& options, const Device& device);

    /// The numbers in a descriptor.
    int length() const;
    /// How many windows fit across and down; 0 if none does.
    Size windows_in(Size picture) const;

    /// A row for each window.
    Image descriptors(const Image& picture) const;
    /// The product of each window's descriptor with a row of weights. The windows of a row lie
    /// `columns_apart`.
    Image scores(const Image& picture, const Image& weights) const;
    int columns_apart() const { return window_stride.width / step_.width; }

    Size window, window_stride, padding;

private:
    /// A node that has described the blocks of a picture.
    struct Blocks;

    HogOptions options_;
    /// Blocks are described at every such step, so that each window finds its own.
    Size step_;
    Size cells_, per_window_;
    Image shares_;
};

}  // namespace cloom::vision
