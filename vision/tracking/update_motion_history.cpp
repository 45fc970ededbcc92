#include "internal/pictures.hpp"

namespace cloom::composite {

/// A motion history in f32: for each pixel, when it last moved, or 0 if that is too long ago.
/// @opencv motempl::updateMotionHistory
/// @types T = u8
/// @types U = f32 u8
/// @channels 1
/// @input src  It is not 0 where something moves now.
/// @input mhi type=U  The history so far. If it is an image like src, as `previous` is on a video's first frame, the history starts anew.
/// @param timestamp  The time now, in any unit.
/// @param duration range=0..  Motion that is older than this is forgotten.
OP Image update_motion_history(const Image& src, const Image& mhi, double timestamp, double duration) {
    const bool has_history = is_state("mhi", mhi, src, Type::f32, size_of_picture("src", src));
    return primitive::stamp_motion(src, has_history ? mhi : cloom::convert(src, Type::f32), timestamp,
                                   timestamp - duration);
}

}  // namespace cloom::composite
