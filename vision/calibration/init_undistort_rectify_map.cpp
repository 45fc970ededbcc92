#include "calibration/internal/lens.hpp"

namespace cloom::composite {

/// The maps with which remap takes out a lens's distortion, and turns the camera for a stereo pair. They are
/// f32.
/// @opencv initUndistortRectifyMap
/// @bound always within=0.002  They are worked out in f32.
/// @results map1 map2
/// @param camera_matrix  The intrinsics, in 3 rows of 3.
/// @param dist_coeffs  k1, k2, p1 and p2, and perhaps k3, then k4 to k6, then s1 to s4, then the sensor's two tilts.
/// @param r default=auto  A rotation, in 3 rows of 3; none unless you say.
/// @param new_camera_matrix default=auto  The result's intrinsics; the camera's unless you say.
/// @param size range=1..32768  The result's width and height.
OP Images init_undistort_rectify_map(const List& camera_matrix, const List& dist_coeffs,
                                     const std::optional<List>& r,
                                     const std::optional<List>& new_camera_matrix, Size size) {
    const auto [columns, rows] =
        Lens{camera_matrix, dist_coeffs, r, new_camera_matrix}.maps(size, 1, Device());
    return {columns, rows};
}

}  // namespace cloom::composite
