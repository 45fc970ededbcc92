#pragma once

#include "api/kernel/signature.hpp"
#include "backend/opencl/programs/program.hpp"

#include <cloom/kernel.hpp>

namespace cloom::kernel {

/// What a `Kernel` is a handle to.
struct Program {
    runtime::Context& context;
    std::string source;
    std::string name;
    std::vector<Parameter> parameters;
    runtime::Kernel entry;
};

}  // namespace cloom::kernel
