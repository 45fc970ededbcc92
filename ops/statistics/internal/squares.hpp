#pragma once

#include "primitives.hpp"

namespace cloom::composite {

inline Image squares_of(const Image& bytes) {
    return primitive::square(cloom::convert(bytes, Type::u16));
}

}  // namespace cloom::composite
