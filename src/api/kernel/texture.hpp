#pragma once

#include "api/kernel/program.hpp"
#include "graph/call.hpp"

namespace cloom::kernel {

/// The type of the `image2d_t` that stands in for an image. Throws if the parameter cannot take one of this
/// format.
cl_channel_type texel_type(const Program& program, const Parameter& parameter, const graph::Format& format);

}  // namespace cloom::kernel
