#include "internal/pictures.hpp"

namespace cloom::composite {

/// The direction of the motion as a whole, in degrees, as one f32. Recent motion counts for more.
/// @opencv motempl::calcGlobalOrientation
/// @bound always relative=1e-5
/// @types T = f32
/// @channels 1
/// @input src  The orientation from calc_motion_gradient.
/// @input mask type=u8  The pixels that count: its mask, or a part of that.
/// @input mhi type=f32  The motion history.
/// @param duration range=1e-30..  As for update_motion_history. It counts back from the latest time under the mask.
OP Image calc_global_orientation(const Image& src, const Image& mask, const Image& mhi, double duration) {
    const Size size = size_of_picture("src", src);
    check_alike(src, "mask", mask);
    check_alike(src, "mhi", mhi);
    WholeKernel node(src, {kernel_source("orientation.cl")});
    const Array rows = node.blank(Type::f32, {13, size.height}), start = node.blank(Type::f32, 1, 2),
                sums = node.blank(Type::f32, {2, size.height}), angle = node.statistic(Type::f32, 1);
    node.launch("count_directions", {13, size.height, size.width}, src, mask, mhi, size, rows);
    node.launch("choose_direction", work_groups(1, 1, 1), rows, start);
    node.launch("weigh_offsets", {size.height, 1, size.width}, src, mask, mhi, size, start, duration, sums);
    node.launch("correct_direction", work_groups(1, 1, 1), sums, start, angle);
    return node.finish(angle);
}

}  // namespace cloom::composite
