#pragma once

#include "record/launch.hpp"

#include <cloom/inspect.hpp>

namespace cloom::exec {

/// Describes a kernel in the terms of the user's own calls.
KernelReport report_on(const PlannedKernel& kernel, const Work& work, const DeviceLimits& limits);

}  // namespace cloom::exec
