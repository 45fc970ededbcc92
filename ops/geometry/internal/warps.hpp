#pragma once

#include "primitives.hpp"

namespace cloom::composite {

struct Sampling {
    Interpolation interpolation;
    Border border;
    double border_value;
};

/// Interpolates the image at the places that two f32 maps give.
Image sample(const Image& src, const Image& map_x, const Image& map_y, const Sampling& how);

/// `m` has `rows` rows: 2 for an affine map and 3 for a homography. It may hold one for each image.
Image warp(const Image& src, const ImageOrNumbers& m, int rows, std::optional<Size> dsize, bool inverse_map,
           const Sampling& how);

}  // namespace cloom::composite
