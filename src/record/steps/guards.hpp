#pragma once

#include "record/steps/placement.hpp"

namespace cloom::exec {

/// Check mode for whole kernels. Lets `queue` run them on copies of the arrays, each followed by a guard, and
/// throws if they change a guard or an input, or leave out a channel that they must write. `queue` gets a
/// buffer for each array, and may be called again.
void run_guarded(runtime::Context& context, const graph::Routine& routine,
                 const std::vector<Placement>& placements,
                 const std::function<void(std::span<const cl_mem>)>& queue);

}  // namespace cloom::exec
