#pragma once

#include "base/samples.hpp"
#include "primitives.hpp"

namespace cloom::composite {

/// The image in a type whose `Real` holds every sample exactly.
inline Image for_real_arithmetic(const Image& src) {
    return outgrows_f32(src.type()) ? cloom::convert(src, Type::f64) : src;
}

/// What `Fine` stands for on the image's device.
inline Type fine_type(const Image& image) {
    return image.device().info().has_extension("cl_khr_fp64") ? Type::f64 : Type::f32;
}

}  // namespace cloom::composite
