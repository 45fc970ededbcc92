#pragma once

#include "ir/module.hpp"

namespace cloom::codegen {

/// Where a stretch of a kernel's source comes from. Drivers cannot be told, since NVIDIA's ignores `#line`.
struct Origin {
    std::size_t start = 0;
    std::size_t length = 0;
    std::shared_ptr<const opdef::Definition> op;
    std::size_t start_in_operator = 0;
};

struct Source {
    std::string text;
    std::vector<Origin> origins = {};
};

/// The module as OpenCL C 1.2: its kernels and operators, and of the rest only what they use.
Source print(const ir::Module& module);

}  // namespace cloom::codegen
