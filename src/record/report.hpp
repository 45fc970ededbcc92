#pragma once

#include "cloom/inspect.hpp"
#include "record/programs.hpp"
#include "record/work.hpp"

namespace cloom::exec {

/// Describes a group in the terms of the user's own calls: once, or once for each launch of whole kernels.
std::vector<KernelReport> reports_on(const PlannedKernel& kernel, const Work& work,
                                     const DeviceLimits& limits);

/// The group's first and last step, such as "gray..threshold".
std::string group_name(const plan::Group& group, const Work& work);

}  // namespace cloom::exec
