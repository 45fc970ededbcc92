#include "tasks.hpp"

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "guard.hpp"
#include "io/formats.hpp"
#include "results.hpp"

#include <fmt/ranges.h>

#include <set>

namespace cloom::cli {
namespace {

namespace fs = std::filesystem;

/// An input, and the name that its outputs get in a folder.
struct Found {
    fs::path path;
    fs::path name;
};

/// The extension for a file's own format; empty if it is no picture by name or by content.
std::string own_extension(const fs::path& path) {
    if (io::format_of_name(path) != nullptr) return path.extension().string();
    const io::FileFormat* format = io::format_of_content(start_of_file(path));
    return format != nullptr ? std::string(format->extensions.front()) : "";
}

class Search {
public:
    explicit Search(const Options& options) : options_(options), outputs_(outputs_in(options)) {}

    std::vector<Found> run() {
        for (const std::string& input : inputs_in(options_)) {
            if (fs::is_directory(input)) {
                enter(input, "");
            } else {
                found_.push_back({input, fs::path(input).filename()});
            }
        }
        if (found_.empty())
            fail("there is no picture in '{}'{}", fmt::join(inputs_in(options_), "', '"),
                 folders_ > 0 ? "; --recursive looks in the folders there" : "");
        if (others_ > 0)
            fmt::print(stderr, "cloom: left out {} file{} no picture\n", others_,
                       others_ == 1 ? " that is" : "s that hold");
        if (folders_ > 0)
            fmt::print(stderr, "cloom: left out {} folder{}; --recursive looks there\n", folders_,
                       folders_ == 1 ? "" : "s");
        return std::move(found_);
    }

private:
    bool is_output(const fs::path& folder) const {
        std::error_code absent;
        return std::ranges::any_of(
            outputs_, [&](const Assignment& output) { return fs::equivalent(folder, output.file, absent); });
    }

    void enter(const fs::path& folder, const fs::path& prefix) {
        const std::set<fs::directory_entry> entries{fs::directory_iterator(folder), fs::directory_iterator()};
        for (const fs::directory_entry& entry : entries) {
            const fs::path name = entry.path().filename();
            // macOS leaves "._photo.jpg" beside each photo on a card.
            if (name.string().starts_with('.')) continue;
            std::error_code broken_link;
            if (!entry.is_directory(broken_link)) {
                // To open a named pipe is to wait for its writer. A broken link is named when it is read.
                if (entry.is_other(broken_link) || own_extension(entry).empty() || io::is_animation(entry))
                    ++others_;
                else
                    found_.push_back({entry, prefix / name});
            } else if (!is_output(entry) && !entry.is_symlink()) {
                if (options_.recursive)
                    enter(entry, prefix / name);
                else
                    ++folders_;
            }
        }
    }

    const Options& options_;
    std::vector<Assignment> outputs_;
    std::vector<Found> found_;
    int others_ = 0;
    int folders_ = 0;
};

Assignment output_in_folder(const Assignment& folder, const Found& input, const Options& options) {
    const std::string own = own_extension(input.path);
    const fs::path name =
        fs::path(input.name).replace_extension(picture_extension(options, own.empty() ? ".png" : own));
    return {folder.name, (folder.file / name).string()};
}

}  // namespace

bool is_batch(const Options& options) {
    const std::vector<std::string> inputs = inputs_in(options);
    std::error_code absent;
    return inputs.size() > 1 || (!inputs.empty() && fs::is_directory(inputs.front(), absent));
}

bool names_folder(const std::string& output) {
    std::error_code absent;
    return !fs::path(output).has_filename() || fs::is_directory(output, absent);
}

bool names_json(const std::string& output) {
    return lower_case(fs::path(output).extension().string()) == ".json";
}

std::string picture_extension(const Options& options, const std::string& otherwise) {
    if (options.format.empty()) return otherwise;
    std::string extension = (options.format.starts_with('.') ? "" : ".") + lower_case(options.format);
    if (!names_json("NAME" + extension) && extension != ".csv") io::format_to_write("NAME" + extension);
    return extension;
}

std::vector<Task> tasks_for(const Options& options) {
    const std::vector<Assignment> outputs = outputs_in(options);
    const bool many = is_batch(options);
    bool in_folder = many && !outputs.empty();
    for (const Assignment& output : outputs) {
        if (names_folder(output.file))
            in_folder = true;
        else if (output.file == "-")
            refuse("only a video goes to standard output; give a picture a file's name");
        else if (many && (fs::exists(output.file) || fs::path(output.file).has_extension()))
            refuse(
                "several inputs need a folder, such as 'out/', but the output is '{}'; is the pipeline in "
                "quotes?",
                output.file);
        else if (!many && !options.format.empty() &&
                 io::format_of_name(output.file) !=
                     io::format_of_name("NAME" + picture_extension(options, "")))
            refuse("--format is {}, but the output is called '{}'", options.format, output.file);
    }
    if (in_folder && inputs_in(options).empty())
        refuse("with no input to name it after, the output needs a file's name");
    std::vector<Task> tasks;
    for (const Found& input : inputs_in(options).empty() ? std::vector<Found>(1) : Search(options).run()) {
        Task& task = tasks.emplace_back(Task{input.path.string(), outputs});
        for (Assignment& output : task.outputs) {
            if (many || names_folder(output.file)) output = output_in_folder(output, input, options);
        }
    }
    Guard guard(options, tasks);
    guard.admit_tables();
    std::erase_if(tasks, [&](const Task& task) { return !guard.admit(task, in_folder); });
    return tasks;
}

std::vector<Task> task_for_all(const Options& options) {
    const std::vector<Found> found = Search(options).run();
    Task task{found.front().path.string(), outputs_in(options)};
    for (const Found& other : std::span(found).subspan(1)) task.others.push_back(other.path.string());
    for (const Assignment& output : task.outputs) {
        if (names_folder(output.file) || output.file == "-")
            refuse(
                "the pipeline makes one result of all the inputs, so the output needs a file's name, but is "
                "'{}'",
                output.file);
    }
    Guard guard(options, {task});
    guard.admit_tables();
    return guard.admit(task, false) ? std::vector{task} : std::vector<Task>();
}

}  // namespace cloom::cli
