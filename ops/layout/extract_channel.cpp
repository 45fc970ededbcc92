#include "base/fail.hpp"
#include "primitives.hpp"

namespace cloom::composite {

/// Gives one channel as a gray image.
/// @opencv extractChannel
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @param coi range=0..3  The channel, from 0.
OP Image extract_channel(const Image& src, int coi) {
    if (coi >= src.shape().channels)
        refuse_argument("coi", "coi is {}, but the channels are 0 to {}", coi, src.shape().channels - 1);
    return src.shape().channels == 1 ? src : primitive::shuffle(src, coi, 0, 0, 0, 1);
}

}  // namespace cloom::composite
