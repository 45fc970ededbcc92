#pragma once

#include "backend/opencl/programs/program.hpp"
#include "lower/emit.hpp"
#include "record/work.hpp"

namespace cloom::exec {

/// The entry points of a built program.
using Program = std::vector<runtime::Kernel>;

/// One kernel of a cached plan.
struct PlannedKernel {
    plan::Group group;
    emit::Kernel code;
    /// Null until it first runs.
    std::shared_ptr<const Program> program;
};

/// Allocates the kernel's outputs and queues it. With `commands`, times each launch and adds it to them.
void launch(const PlannedKernel& kernel, const Work& work, runtime::Context& context,
            std::vector<runtime::Command>* commands);

}  // namespace cloom::exec
