#include "guard.hpp"

#include "base/fail.hpp"
#include "tables.hpp"

namespace cloom::cli {
namespace {

namespace fs = std::filesystem;

std::string identity(const fs::path& path) {
    std::error_code unreachable;
    const fs::path real = fs::weakly_canonical("." / path, unreachable);
    return (unreachable ? path : real).string();
}

}  // namespace

Guard::Guard(const Options& options, const std::vector<Task>& tasks) : options_(options) {
    for (const Task& task : tasks) {
        inputs_.insert(identity(task.input));
        for (const std::string& other : task.others) inputs_.insert(identity(other));
    }
    for (const std::string& text : options.named_inputs)
        inputs_.insert(identity(split_assignment(text)->file));
    for (const std::string& file : options.operator_files) inputs_.insert(identity(file));
    inputs_.insert(identity(options.pipeline_file));
    if (!options.trace_file.empty() && is_input(options.trace_file))
        refuse("'{}' is an input; give --trace a file of its own", options.trace_file);
}

bool Guard::is_input(const fs::path& path) const {
    return inputs_.contains(identity(path));
}

void Guard::admit_tables() {
    const std::vector<Assignment> tables = tables_in(options_);
    if (!tables.empty() && options_.skip_existing)
        refuse("with --skip-existing, '{}' would lack the rows of what is skipped", tables.front().file);
    admit({"", tables}, false);
}

bool Guard::admit(const Task& task, bool in_folder) {
    bool is_done = options_.skip_existing && !task.outputs.empty();
    for (const Assignment& output : task.outputs) {
        const auto [taken, is_new] = taken_.emplace(identity(output.file), task.input);
        if (!options_.trace_file.empty() && taken->first == identity(options_.trace_file))
            refuse("an output and the trace would both be written to '{}'", output.file);
        if (!is_new && taken->second == task.input)
            refuse("two outputs would be written to '{}'", output.file);
        if (!is_new)
            refuse("'{}' and '{}' would both be written to '{}'", taken->second, task.input, output.file);
        std::error_code absent;
        const bool exists = output.file != "-" && fs::is_regular_file(output.file, absent);
        is_done = is_done && exists;
        if (!exists || options_.overwrite) continue;
        if (inputs_.contains(taken->first))
            refuse("'{}' is an input; to replace it, give --overwrite", output.file);
        if (in_folder && !options_.skip_existing)
            refuse("'{}' exists; give --overwrite or --skip-existing", output.file);
    }
    return !is_done;
}

bool admit(const Task& task, const Options& options) {
    return Guard(options, {task}).admit(task, false);
}

}  // namespace cloom::cli
