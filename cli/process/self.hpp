#pragma once

#include "base/files.hpp"

#include <vector>

// What this process needs of the system, where systems differ.
namespace cloom::cli {

/// The name by which it was started.
inline std::string own_program;

/// Lets frames pass through the standard streams unchanged, and makes a closed pipe an error, not a signal.
void prepare_for_frames();

/// Gives standard output to the caller alone; what others print there goes to standard error. A crash then
/// leaves no core file, and opens no dialog.
File isolate();

/// Each as "NAME=value".
std::vector<std::string> all_variables();

}  // namespace cloom::cli
