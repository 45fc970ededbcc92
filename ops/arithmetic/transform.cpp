#include "arithmetic/internal/precision.hpp"
#include "arithmetic/internal/tables.hpp"
#include "base/fail.hpp"

namespace cloom::composite {

/// Multiplies each pixel, as a column of its channels, by a matrix.
/// @opencv transform
/// @bound always within=1
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @table m  A row for each channel of the result, and a column for each of the input; a further column is added.
OP Image transform(const Image& src, const ImageOrNumbers& m) {
    const Shape shape = table_shape(m);
    const int channels = src.shape().channels;
    if (shape.channels != 1 || shape.height > 4 || (shape.width != channels && shape.width != channels + 1))
        refuse_argument("m", "m must have 1 to 4 rows of {} or {} numbers, but has {} of {}", channels,
                        channels + 1, shape.height, shape.width * shape.channels);
    return cloom::convert(primitive::mix_channels(for_real_arithmetic(src), m, channels,
                                                  static_cast<int>(shape.height), shape.width > channels),
                          src.type());
}

}  // namespace cloom::composite
