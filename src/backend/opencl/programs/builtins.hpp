#pragma once

#include <string>
#include <string_view>

namespace cloom::runtime {

/// With this option, Clang skips its header of OpenCL's built-in functions.
constexpr const char* without_clangs_header = " -D_OPENCL_H_";

/// The source, after declarations of the built-in functions that it mentions, each with all its overloads.
/// Rare ones, such as those of images and of OpenCL 2, are left out, so a call of one does not compile.
std::string with_declarations(std::string_view source);

}  // namespace cloom::runtime
