#include "primitives.hpp"

namespace cloom::composite {

/// Gives each channel as a gray image of its own.
/// @opencv split
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
OP Images split(const Image& src) {
    Images planes;
    for (int channel = 0; channel < src.shape().channels; ++channel)
        planes.push_back(cloom::extract_channel(src, channel));
    return planes;
}

}  // namespace cloom::composite
