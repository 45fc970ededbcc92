#include "stitching/internal/panorama.hpp"

#include <algorithm>

namespace cloom::composite {

/// Aligns photos as stitch does, but gives each a canvas of its own, so that they can be played as a film.
/// The result is a batch of RGBA pictures, whose alpha is 0 outside each photo.
/// @opencv detail::Timelapser
/// @types T = u8
/// @channels 1 3
/// @input pictures  Photos taken from one place, in their order.
/// @param projection default=spherical values=spherical,cylindrical,plane  What they are drawn on.
/// @param crop default=false  Cuts the canvas to the rectangle that the bounds of all the photos share.
/// @table cameras default=auto  As for stitch.
OP Image timelapse(const Images& pictures, Projection projection, bool crop,
                   const std::optional<ImageOrNumbers>& cameras) {
    const Panorama panorama("timelapse", pictures, projection, cameras);
    Region canvas = panorama.canvas;
    for (const Panorama::View& view : crop ? std::span(panorama.views) : std::span<const Panorama::View>()) {
        const int left = std::max(canvas.left, view.region.left), top = std::max(canvas.top, view.region.top);
        canvas = {left, top, std::min(canvas.right(), view.region.right()) - left,
                  std::min(canvas.bottom(), view.region.bottom()) - top};
        if (canvas.width < 1 || canvas.height < 1)
            refuse_argument("crop", "no place is in all the pictures, so crop leaves nothing");
    }
    Images frames;
    // That turns the reflections around a photo black.
    for (const Panorama::View& view : panorama.views)
        frames.push_back(cloom::premultiply(
            Surface(projection, panorama.scale).warped(view.picture, view.camera, canvas)));
    return stacked(frames);
}

}  // namespace cloom::composite
