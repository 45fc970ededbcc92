#include "features/fast.hpp"

namespace cloom::composite {

/// Corners where 9 of the 16 pixels on a circle stand out: rows of x, y and score, in f32 and in the order of
/// reading.
/// @opencv FastFeatureDetector
/// @columns return x y strength
/// @types T = u8
/// @channels 1
/// @param threshold default=10 range=0..255  They must differ from the centre by more than this.
/// @param nonmax_suppression default=true  Keeps only a corner that scores more than its neighbours.
OP Image fast(const Image& src, int threshold, bool nonmax_suppression) {
    const Size size = size_of_picture("src", src);
    WholeKernel node(src, {core_source("scan.cl"), kernel_source("marks.cl"), kernel_source("fast.cl")});
    const Array contrasts = corner_contrasts(node, src, size, threshold, nonmax_suppression);
    const Array places = Marks(node, contrasts, size).list(share_of_corners, is_on_a_cpu(src));
    const Array corners = node.list(Type::f32, 3, places.rows());
    node.launch("list_corners", {places.rows(), 1}, places, contrasts, corners);
    return joined(node.finish(corners));
}

}  // namespace cloom::composite
