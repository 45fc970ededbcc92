#pragma once

#include "job.hpp"

// Which files are read and written. All of it is settled before the first is touched.

namespace cloom::cli {

struct Task {
    /// Empty for a pipeline that reads no input.
    std::string input;
    std::vector<Assignment> outputs;
    /// The inputs after the first, for a pipeline that takes them all.
    std::vector<std::string> others = {};
};

/// Whether there are several inputs, or a folder of them.
bool is_batch(const Options& options);
bool names_folder(const std::string& output);
bool names_json(const std::string& output);

/// A task for each picture, but for those that --skip-existing leaves out. Throws if an output would replace
/// what it may not.
std::vector<Task> tasks_for(const Options& options);

/// The same for a pipeline that takes all the inputs: one task, unless --skip-existing leaves it out.
std::vector<Task> task_for_all(const Options& options);

/// The extension that --format asks for, with its dot; `otherwise` if it is not given.
std::string picture_extension(const Options& options, const std::string& otherwise);

}  // namespace cloom::cli
