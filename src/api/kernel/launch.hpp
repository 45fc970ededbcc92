#pragma once

#include "api/kernel/range.hpp"

namespace cloom::kernel {

/// Queues the kernel. `buffers` has rows with no gaps for each argument that is an image, and null for the
/// rest.
void launch(Program& program, const std::vector<KernelArgument>& arguments,
            const std::vector<cl_mem>& buffers, const Range& range);

/// Runs the kernel on guarded copies, and throws what it did wrong. Gives the results.
std::vector<Image> run_checked(Program& program, const std::vector<KernelArgument>& arguments,
                               const Range& range);

}  // namespace cloom::kernel
