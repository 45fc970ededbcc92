#pragma once

#include "base/samples.hpp"
#include "primitives.hpp"

namespace cloom::composite {

inline bool outgrows_f32(Type type) {
    return size_of(type) >= 4 && type != Type::f32;
}

/// The image in a type whose `Real` holds every sample exactly.
inline Image for_real_arithmetic(const Image& src) {
    return outgrows_f32(src.type()) ? cloom::convert(src, Type::f64) : src;
}

}  // namespace cloom::composite
