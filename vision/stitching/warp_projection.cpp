#include "stitching/internal/surface.hpp"

namespace cloom::composite {

/// Draws a picture on a plane, a cylinder or a sphere around its camera. warped is RGBA, and its alpha is 0
/// outside the picture. corner is the x and y of its top left pixel on that surface, in i32.
/// @opencv detail::RotationWarper
/// @bound always within=1 share=0.002 farthest=255  A pixel at the very edge may lie inside for one and outside for the other.
/// @columns corner x y
/// @types T = u8
/// @channels 1 3
/// @results warped corner
/// @table camera  One row of estimate_cameras.
/// @param projection default=spherical values=spherical,cylindrical,plane  The surface.
/// @param scale default=auto range=0.001..1e9  Its radius in pixels. It is the focal length unless you say; pictures that are to be blended need the same.
OP Images warp_projection(const Image& src, const ImageOrNumbers& camera, Projection projection,
                          std::optional<double> scale) {
    const Camera own = cameras_in("camera", camera, 1).front();
    if (own.focal == 0)
        refuse_argument("camera", "camera has a focal length of 0, as for a picture that was left out");
    const Surface surface(projection, scale.value_or(own.focal));
    const Region region = surface.region_of(own, size_of_picture("src", src));
    const std::array corner{region.left, region.top};
    return {surface.warped(src, own, region), Image({corner.data(), Type::i32, {2, 1}}, src.device())};
}

}  // namespace cloom::composite
