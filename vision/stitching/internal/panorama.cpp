#include "stitching/internal/panorama.hpp"

#include "detail/calls.hpp"

#include <algorithm>

namespace cloom::vision {

Panorama::Panorama(const char* operator_name, const std::vector<Image>& pictures, Projection projection,
                   const std::optional<ImageOrNumbers>& cameras) {
    const std::vector<Image> singles = single_pictures(pictures, cameras ? 1 : 2);
    const std::vector<Camera> all =
        cameras_in("cameras", cameras ? *cameras : estimated_cameras(singles), singles.size());
    std::vector<double> focals;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i].focal > 0) {
            views.push_back({singles[i], all[i], {}});
            focals.push_back(all[i].focal);
        } else if (!cameras) {
            fmt::print(stderr, "cloom: {}: left out {}, which overlaps no picture of the panorama\n",
                       operator_name, name_of_image(i));
        }
    }
    if (views.empty()) refuse_argument("cameras", "cameras leaves out every picture");
    std::ranges::sort(focals);
    scale = (focals[focals.size() / 2] + focals[(focals.size() - 1) / 2]) / 2;
    std::vector<Region> regions;
    for (View& view : views)
        regions.push_back(
            view.region =
                Surface(projection, scale).region_of(view.camera, size_of_picture("pictures", view.picture)));
    canvas = union_of(regions);
}

}  // namespace cloom::vision
