#pragma once

#include "calibration/internal/fitting.hpp"

namespace cloom::vision {

/// A camera as OpenCV's calibration describes it, and the ideal one whose picture is wanted.
struct Lens {
    const List& camera_matrix;
    const List& dist_coeffs;
    const std::optional<List>& rotation;
    const std::optional<List>& new_camera_matrix;

    /// For each pixel of the ideal camera, the column and the row at which the real one sees it.
    std::array<Image, 2> maps(Size size, std::int64_t batch, const Device& device) const;
};

}  // namespace cloom::vision
