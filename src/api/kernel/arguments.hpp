#pragma once

#include "api/kernel/program.hpp"
#include "graph/call.hpp"

// Holds what a caller passes against a kernel's signature.
namespace cloom::kernel {

/// Throws unless the parameter can take the argument.
void check_argument(const Parameter& parameter, const KernelArgument& argument);

/// The image that the argument reads or starts from; null if there is none.
const Image* image_in(const KernelArgument& argument);

/// Empty for an argument that is no image, old or new.
std::optional<graph::Format> format_of(const KernelArgument& argument);

bool is_result(const KernelArgument& argument);

/// A number, a vector or a structure, as the kernel takes it.
std::vector<std::byte> bytes_for(const Parameter& parameter, const KernelArgument& argument);

}  // namespace cloom::kernel
