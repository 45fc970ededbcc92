#include "detail/calls.hpp"
#include "stitching/internal/blending.hpp"
#include "stitching/internal/panorama.hpp"
#include "stitching/internal/seams.hpp"

#include <algorithm>

namespace cloom::composite {
namespace {

/// Gains and seams are found in pictures of about so many pixels.
constexpr double pixels_for_seams = 100'000;

/// Small copies of a panorama's warped pictures, on the host.
struct SmallPanorama {
    SmallPanorama(const Panorama& panorama, Projection projection) {
        const Region& whole = panorama.canvas;
        double pixels = 0;
        for (const Panorama::View& view : panorama.views)
            pixels +=
                1.0 * view.region.width * view.region.height / static_cast<double>(panorama.views.size());
        scale = std::min(std::sqrt(pixels_for_seams / pixels), 1.0);
        const auto shrunk = [&](int place) { return static_cast<int>(std::floor(place * scale)); };
        const int left = shrunk(whole.left), top = shrunk(whole.top);
        canvas = {shrunk(whole.right()) - left + 1, shrunk(whole.bottom()) - top + 1};
        Images warped;
        for (auto [picture, camera, region] : panorama.views) {
            const Size size = scaled(size_of_picture("pictures", picture), scale);
            camera.focal *= scale;
            camera.centre = (camera.centre + Point{0.5, 0.5}) * scale - Point{0.5, 0.5};
            region = {shrunk(region.left), shrunk(region.top),
                      shrunk(region.right()) - shrunk(region.left) + 1,
                      shrunk(region.bottom()) - shrunk(region.top) + 1};
            warped.push_back(Surface(projection, panorama.scale * scale)
                                 .warped(cloom::resize(picture, size.width, size.height, Interpolation::area),
                                         camera, region));
            pictures.push_back(
                {{region.left - left, region.top - top, region.width, region.height},
                 std::vector<Thumbnail::Pixel>(static_cast<std::size_t>(region.width) * region.height)});
        }
        forget_call();
        evaluate(warped);
        for (std::size_t i = 0; i < warped.size(); ++i)
            warped[i].read({pictures[i].pixels.data(), Type::u8, warped[i].shape()});
    }

    double scale;
    Size canvas = 0;
    std::vector<Thumbnail> pictures;
};

}  // namespace

/// Joins overlapping photos into one panorama. It finds their cameras, evens out their brightness, cuts seams
/// where they agree, and blends them. What none covers is black. A photo that overlaps none of the others is
/// left out, and named on standard error. The result's size depends on the photos, so the call waits for the
/// device.
/// @opencv Stitcher
/// @types T = u8
/// @channels 1 3
/// @input pictures  Photos taken from one place, in any order and of any sizes.
/// @param projection default=spherical values=spherical,cylindrical,plane  What they are drawn on. A plane keeps lines straight, and suits only a narrow view.
/// @param blender default=multi_band values=multi_band,feather  As blend_multi_band along seams, or as blend_feather over the whole overlap.
/// @param compensate_gain default=true  Else each photo keeps its own brightness.
/// @table cameras default=auto  What estimate_cameras gave, such as for earlier photos of the same rig. They are estimated unless you say.
OP Image stitch(const Images& pictures, Projection projection, Blender blender, bool compensate_gain,
                const std::optional<ImageOrNumbers>& cameras) {
    const Panorama panorama("stitch", pictures, projection, cameras);
    const SmallPanorama small(panorama, projection);
    const std::vector<double> gains =
        compensate_gain ? gains_for(small.pictures) : std::vector<double>(small.pictures.size(), 1);
    std::vector<Piece> pieces;
    for (const auto& [picture, camera, region] : panorama.views)
        pieces.push_back({Surface(projection, panorama.scale).warped(picture, camera, region), region,
                          gains[pieces.size()]});
    const int channels = pictures.front().shape().channels;
    if (blender == Blender::feather) return feathered(pieces, 0.02, channels);
    const std::vector<std::uint8_t> owners = owners_for(small.pictures, gains, small.canvas);
    const SeamMap seams{Image({owners.data(), Type::u8, {small.canvas.width, small.canvas.height}},
                              pictures.front().device()),
                        small.scale};
    // Brightness is mixed over about eight of the small pixels each way, which the seams leave room for.
    return blended_in_bands(pieces, static_cast<int>(std::lround(std::log2(8 / small.scale))), seams,
                            channels);
}

}  // namespace cloom::composite
