#include "internal/points.hpp"

namespace cloom::composite {

/// Moves each corner to where the edges around it meet, to a fraction of a pixel: rows of x and y, in f32.
/// One that would leave its window stays where it was.
/// @opencv cornerSubPix
/// @bound always within=0.02 share=0.02 farthest=0.1  Sums are f32, so the search may stop a step sooner or later. The bound leaves out a search that does not settle.
/// @types T = u8 f32
/// @channels 1
/// @columns return x y
/// @table corners  Rows that start with x and y.
/// @param win_size default=5 range=1..255  How far the window reaches from the corner.
/// @param zero_zone default=-1 range=-1..254  How far the part in its middle reaches that does not count; -1 for none.
/// @param max_iter default=30 range=1..100  The most steps.
/// @param epsilon default=0.01 range=0..  It stops after a step that is no longer than this.
OP Image corner_sub_pix(const Image& src, const ImageOrNumbers& corners, Size win_size, Size zero_zone,
                        int max_iter, double epsilon) {
    const Size size = size_of_picture("src", src);
    constexpr int lanes = 16, strip = lanes - 3;
    std::vector<float> weights;
    for (int left = -win_size.width; left <= win_size.width; left += strip) {
        for (int y = -win_size.height; y <= win_size.height; ++y) {
            for (int x = left; x < left + lanes; ++x) {
                const Point place{1.0 * x / win_size.width, 1.0 * y / win_size.height};
                const bool counts = std::abs(x) > zero_zone.width || std::abs(y) > zero_zone.height;
                weights.push_back(counts ? static_cast<float>(std::exp(-dot(place, place))) : 0);
            }
        }
    }
    WholeKernel node(src, {kernel_source("sub_pixel.cl")},
                     fmt::format("Sample={} STRIP={}", src.type() == Type::u8 ? "uchar" : "float", strip));
    const Array given = node.input(floats_per_image("corners", as_list(corners, src), 2, node.batch()));
    const Array found = node.list_like(Type::f32, 2, given);
    node.launch("refine_corners", {given.rows(), 1, 12 * weights.size() * max_iter}, src, size, given,
                Image(weights, src.device()), win_size, max_iter, epsilon, found);
    return joined(node.finish(found));
}

}  // namespace cloom::composite
