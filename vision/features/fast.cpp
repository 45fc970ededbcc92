#include "features/fast.hpp"

namespace cloom::composite {

/// Corners where 9 of the 16 pixels on a circle stand out: rows of x, y and score, in f32 and in the order of
/// reading.
/// @opencv FastFeatureDetector
/// @types T = u8
/// @channels 1
/// @param threshold default=10 range=0..255  They must differ from the centre by more than this.
/// @param nonmax_suppression default=true  Keeps only a corner that scores more than its neighbours.
OP Image fast(const Image& src, int threshold, bool nonmax_suppression) {
    const Kernels kernels(src.device(), "fast.cl");
    const Image contrasts =
        corner_contrasts(kernels, src, size_of_picture("src", src), threshold, nonmax_suppression);
    const Marks marks = find_marks(contrasts);
    if (marks.count == 0) return list_from<float>({}, 3, src.device());
    Image corners = kernels.blank(Type::f32, {3, marks.count});
    kernels.run("list_corners", {{marks.count, 1}}, marks.places, marks.count, contrasts, corners);
    return corners;
}

}  // namespace cloom::composite
