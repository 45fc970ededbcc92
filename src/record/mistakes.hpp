#pragma once

#include "record/launch.hpp"

// What a driver or a checked kernel found, in the terms of the user's own files.
namespace cloom::exec {

/// Throws the errors in a compiler's log, at their places in the operators' files.
[[noreturn]] void refuse_build(const lower::Kernel& code, std::string_view log);

/// Writes to standard error what the log of a successful build says of the operators' suspect expressions. A
/// process writes each warning once.
void print_warnings(const lower::Kernel& code, std::string_view log);

/// Throws the bad read, or the false `is=`, that a checked kernel reported.
[[noreturn]] void refuse_read(const graph::Call& call, const lower::Fault& fault);

}  // namespace cloom::exec
