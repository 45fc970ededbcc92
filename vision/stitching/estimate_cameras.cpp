#include "stitching/internal/camera.hpp"

namespace cloom::composite {

/// Works out how a camera was turned between overlapping pictures. It matches the features of each pair, and
/// refines all the cameras together. Each picture gets a row of f64: its focal length and the x and y of its
/// centre, in pixels, and then the 3 by 3 rotation from its axes to the panorama's. The focal length is 0 for
/// a picture outside the largest set that overlaps.
/// @opencv Stitcher::estimateTransform
/// @columns return focal cx cy r11 r12 r13 r21 r22 r23 r31 r32 r33
/// @types T = u8
/// @channels 1 3
/// @input pictures  The pictures, in any order and of any sizes.
OP Image estimate_cameras(const Images& pictures) {
    return estimated_cameras(single_pictures(pictures, 2));
}

}  // namespace cloom::composite
