#include "calibration/internal/lens.hpp"

namespace cloom::composite {

/// The picture without its lens's distortion. The maps are worked out inside the kernel that reads them.
/// @opencv undistort
/// @bound always within=1 relative=3e-4  That is beside remap with OpenCV's maps in f32. Its undistort rounds them to 32nds of a pixel.
/// @types T = u8 u16 f32
/// @param camera_matrix  The intrinsics, in 3 rows of 3.
/// @param dist_coeffs  As for init_undistort_rectify_map.
/// @param new_camera_matrix default=auto  The result's intrinsics; the camera's unless you say.
OP Image undistort(const Image& src, const List& camera_matrix, const List& dist_coeffs,
                   const std::optional<List>& new_camera_matrix) {
    const auto [columns, rows] = Lens{camera_matrix, dist_coeffs, {}, new_camera_matrix}.maps(
        size_of_picture("src", src), src.shape().batch, src.device());
    return cloom::remap(src, columns, rows);
}

}  // namespace cloom::composite
