#include "internal/pyramids.hpp"

#include <algorithm>
#include <bit>

namespace cloom::composite {

/// Fuses several exposures of one scene, and takes each part from those that show it best. The result is f32,
/// from about 0 to 1; `convert(u8, 255)` makes a picture of it.
/// @opencv MergeMertens
/// @bound always relative=0.004 share=0.01 farthest=0.15  Where all the exposures are flat, rounding decides OpenCV's weights.
/// @types T = u8
/// @channels 1 3
/// @input pictures  The exposures, aligned and of one size.
/// @param contrast_weight default=1 range=0..16  How much a pixel's contrast counts.
/// @param saturation_weight default=1 range=0..16  How much its saturation counts.
/// @param exposure_weight default=0 range=0..16  How much it counts that it is neither dark nor bright.
OP Image merge_mertens(const Images& pictures, double contrast_weight, double saturation_weight,
                       double exposure_weight) {
    const Images exposures = pictures_of_one_size(pictures, 1);
    const Size size = size_of_picture("pictures", exposures[0]);
    const int channels = exposures[0].shape().channels,
              bands =
                  static_cast<int>(std::bit_width(static_cast<unsigned>(std::min(size.width, size.height)))) -
                  1;
    PyramidBlender blender(exposures[0], kernel_source("exposures.cl"), size, size, bands);
    const Array total = blender.node.zeros(Type::f32, size);
    Images merits;
    for (const Image& exposure : exposures) {
        merits.push_back(
            primitive::exposure_merit(exposure, contrast_weight, saturation_weight, exposure_weight));
        blender.node.launch("add_merit", size, merits.back(), size, total);
    }
    for (std::size_t i = 0; i < exposures.size(); ++i) {
        blender.node.launch("lay_exposure", size, exposures[i], channels, merits[i], total, size,
                            blender.layer);
        blender.add(size, 0);
    }
    return blender.finish(channels);
}

}  // namespace cloom::composite
