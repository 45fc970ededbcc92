#include "arithmetic/internal/precision.hpp"
#include "base/fail.hpp"
#include "statistics/internal/masks.hpp"
#include "statistics/internal/squares.hpp"

namespace cloom::composite {

/// The norm of all samples, or of their differences from another image's, as one f64.
/// @opencv norm
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @param norm_type default=l2 values=l2,l1,inf,l2sqr,hamming  Which norm; hamming counts the bits of u8.
/// @input mask default=auto type=u8  Only the pixels where this is not 0 count.
/// @input other default=auto  An image like src, to subtract first.
OP Image norm(const Image& src, NormType norm_type, const std::optional<Image>& mask,
              const std::optional<Image>& other) {
    if (norm_type == NormType::hamming) {
        if (src.type() != Type::u8)
            refuse_argument("norm_type", "the Hamming norm needs u8, but src is {}", name_of(src.type()));
        return primitive::over_channels(
            cloom::sum(primitive::count_bits(other ? cloom::bitwise_xor(src, *other) : src), mask), false,
            false);
    }
    // The differences of bytes and their squares are exact as integers, which any device adds quickly.
    const bool is_bytes = src.type() == Type::u8 && (!other || other->type() == Type::u8);
    const Type type = is_bytes ? Type::u8 : fine_type(src);
    const Image sizes =
        masked(is_bytes && !other ? src
                                  : cloom::absdiff(cloom::convert(src, type),
                                                   other ? ImageOrNumbers(cloom::convert(*other, type)) : 0),
               mask);
    if (norm_type == NormType::inf) return primitive::over_channels(cloom::min_max(sizes)[1], true, false);
    const Image terms = norm_type == NormType::l1 ? sizes
                        : is_bytes                ? squares_of(sizes)
                                                  : cloom::multiply(sizes, sizes);
    return primitive::over_channels(cloom::sum(terms), false, norm_type == NormType::l2);
}

}  // namespace cloom::composite
