#pragma once

#include "tasks.hpp"

#include <set>

namespace cloom::cli {

/// Refuses outputs that would lose something.
class Guard {
public:
    /// Throws if the trace would replace a file that the run reads.
    Guard(const Options& options, const std::vector<Task>& tasks);

    /// Says whether the task is still to be done.
    bool admit(const Task& task, bool in_folder);
    /// Throws if a CSV file would replace what it may not.
    void admit_tables();
    bool is_input(const std::filesystem::path& path) const;

private:
    const Options& options_;
    std::set<std::string> inputs_;
    /// For each file that will be written, the input that it comes from.
    std::map<std::string, std::string> taken_;
};

/// The same check for one task whose outputs go by their own names. False if --skip-existing leaves nothing
/// to do.
bool admit(const Task& task, const Options& options);

}  // namespace cloom::cli
