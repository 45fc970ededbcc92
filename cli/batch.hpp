#pragma once

#include "tasks.hpp"

namespace cloom::cli {

/// Has `work` do each task, on all cores, and prints the texts that it gives in the order of the tasks. A
/// task that throws is named and skipped, and the run then throws at its end.
/// `finish` runs before that, unless the run is stopped.
void run_batch(const std::vector<Task>& tasks, const Options& options, const Job& job,
               const std::function<std::string(const Task&)>& work, const std::function<void()>& finish);

}  // namespace cloom::cli
