#include "base/fail.hpp"
#include "geometry/internal/warps.hpp"

namespace cloom::composite {

/// Takes each pixel from the place that the maps give for it. The result has their size.
/// @opencv remap
/// @bound interpolation=linear,cubic within=1 relative=3e-4  Coordinates are f32, and OpenCV's own depend on the processor's multiply-add.
/// @bound interpolation=lanczos4 within=3 relative=1e-2  OpenCV's weights come from a table.
/// @types T = u8 u16 i16 f16 f32 f64
/// @sampler src border=constant
/// @input map1 type=f32  The columns or, in two channels, the columns and the rows.
/// @input map2 default=auto type=f32  The rows.
/// @param interpolation default=linear values=nearest,linear,cubic,area,lanczos4,linear_exact,nearest_exact,lanczos  nearest, linear, cubic or lanczos4.
OP Image remap(const Image& src, const Image& map1, const std::optional<Image>& map2,
               Interpolation interpolation, Border border, double border_value) {
    if (map1.shape().channels != (map2 ? 1 : 2))
        refuse_argument("map1", "map1 must have 2 channels, or 1 with map2, but has {}",
                        map1.shape().channels);
    return sample(src, cloom::extract_channel(map1, 0), map2 ? *map2 : cloom::extract_channel(map1, 1),
                  {interpolation, border, border_value});
}

}  // namespace cloom::composite
