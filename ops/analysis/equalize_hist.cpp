#include "primitives.hpp"

namespace cloom::composite {

/// Spreads the gray levels so that each is about as common as any other.
/// @opencv equalizeHist
/// @types T = u8
/// @channels 1
OP Image equalize_hist(const Image& src) {
    return primitive::look_up(src, primitive::equalizing_table(primitive::count_levels(src, 256, Type::i32)),
                              Type::u8);
}

}  // namespace cloom::composite
