#pragma once

#include "tensor/internal/placements.hpp"

namespace cloom::composite {

/// What `sample_boxes` is asked for, beside the places.
struct TensorFormat {
    Size size;
    bool is_planar;
    Type type;
    double pad;
    /// Four gains, then four offsets.
    List levels;
};

/// A tensor of the boxes. A CPU resizes integers a line at a time, unless that would load too many pixels
/// that no tap reads.
Image tensor_of_boxes(const Image& src, const std::vector<Placement>& boxes, const TensorFormat& tensor);

}  // namespace cloom::composite
