#include "internal/marks.hpp"

namespace cloom::composite {
namespace {

#ifdef CLOOM_SURF
constexpr bool has_surf = true;
#else
constexpr bool has_surf = false;
#endif

}  // namespace

/// Oriented blobs from box filters, by level and then in the order of reading. A point is x, y, size, angle
/// in degrees, strength and level, and its descriptor is 64 or 128 numbers, all in f32. The descriptors match
/// only cloom's. SURF is patented, so it works only in a build with the CMake option CLOOM_SURF.
/// @opencv xfeatures2d::SURF
/// @columns points x y size angle strength level
/// @types T = u8
/// @channels 1
/// @results points descriptors
/// @param hessian_threshold default=100 range=0..  The least strength of a point.
/// @param octaves default=4 range=1..8  Each has filters twice as large as the last.
/// @param octave_layers default=3 range=1..8  The levels in each octave.
/// @param extended default=false  Gives descriptors of 128 numbers.
/// @param upright default=false  Leaves the angles at 0, which matches better if the camera has not turned.
OP Images surf(const Image& src, double hessian_threshold, int octaves, int octave_layers, bool extended,
               bool upright) {
    if (!has_surf)
        refuse(
            "this cloom was built without SURF, because it is patented, as in US 8,165,401; use akaze or "
            "orb, or build with -DCLOOM_SURF=ON where you may use it");
    const Size whole = size_of_picture("src", src);
    const Image sums = cloom::integral(src);
    WholeKernel node(src, {core_source("sort.cl"), kernel_source("keypoints.cl"), kernel_source("surf.cl")});
    const Array keys = node.list(Type::u32, 4, room_for(whole, 1.0 / 128));
    const auto size_of_octave = [&](int octave) {
        return Size(divide_up(whole.width, 1 << octave), divide_up(whole.height, 1 << octave));
    };
    std::vector<Array> strengths;
    for (int octave = 0; octave < octaves; ++octave) {
        const Size size = size_of_octave(octave);
        const Array own =
            strengths.emplace_back(node.blank(Type::f32, {size.width * (octave_layers + 2), size.height}));
        for (int layer = 0; layer < octave_layers + 2; ++layer)
            node.launch("filter_boxes", {size, 32}, sums, whole, 1 << octave, layer, size, own);
        for (int layer = 1; layer <= octave_layers; ++layer)
            node.launch("find_blobs", size, own, size, 1 << octave, layer, octave * octave_layers + layer - 1,
                        hessian_threshold, keys);
    }
    const int per_region = extended ? 8 : 4, columns = 16 * per_region;
    const Array sorted =
                    sorted_keys(node, keys, std::int64_t{whole.width} * whole.height * octave_layers / 3),
                points = node.list(Type::f32, 6, keys.rows()),
                descriptors = node.list(Type::f32, columns, keys.rows());
    for (int octave = 0; octave < octaves; ++octave)
        node.launch("orient_blobs", {keys.rows(), 1, 1024}, keys, sorted, sums, whole, strengths[octave],
                    size_of_octave(octave), 1 << octave, octave * octave_layers, octave_layers,
                    upright ? 1 : 0, points);
    node.launch("sum_regions", {16, keys.rows(), 256}, points, sums, whole, per_region, descriptors);
    node.launch("normalise_rows", {keys.rows(), 1, 2 * columns}, columns, descriptors);
    return joined(node.finish({points, descriptors}));
}

}  // namespace cloom::composite
