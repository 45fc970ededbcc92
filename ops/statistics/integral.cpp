#include "arithmetic/internal/precision.hpp"
#include "layout/internal/extent.hpp"

namespace cloom::composite {

/// The sum of all samples above and to the left of each corner, in an image one wider and one taller.
/// @opencv integral
/// @bound result=f32 relative=1e-5  OpenCV adds in a row, and so rounds more.
/// @types T = u8 u16 i16 f32 f64
/// @types U = i32 f32 i64 f64
/// @param type default=open binds=U  The result's type: i32 for u8, which wraps past 2^31, and else f64.
/// @param squares default=false  Sums the squares, in f64 unless you say.
OP Image integral(const Image& src, std::optional<Type> type, bool squares) {
    const Type result = type.value_or(src.type() == Type::u8 && !squares ? Type::i32 : Type::f64);
    Image terms = cloom::convert(src, result);
    if (result == Type::i32) terms = primitive::same_bits(terms, Type::u32);
    if (squares) terms = primitive::square(terms);
    const Size size = size_from(src.shape().width + 1, src.shape().height + 1);
    const Image sums = primitive::sums_down(primitive::sums_across(terms, size));
    return result == Type::i32 ? primitive::same_bits(sums, result) : sums;
}

}  // namespace cloom::composite
