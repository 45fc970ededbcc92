#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "progress.hpp"
#include "results.hpp"
#include "tasks.hpp"
#include "video/video.hpp"

#include <atomic>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace cloom::cli {
namespace {

/// Gives the text to print, if any.
std::string do_task(const Task& task, const Job& job, const Options& options, bool makes_folders) {
    std::optional<Photo> photo;
    if (!task.input.empty()) photo = load_photo(task.input, options.loading);
    const Pipeline::Results results = job.pipeline.apply(photo ? job.inputs_with(photo->image) : job.inputs);
    if (task.outputs.empty()) return statistics_in(results, job);
    for (const Assignment& output : task.outputs) {
        const std::filesystem::path folder = std::filesystem::path(output.file).parent_path();
        if (makes_folders && !folder.empty()) std::filesystem::create_directories(folder);
    }
    save_results(results, task.outputs, job, saving_for(options, photo ? photo->icc_profile : ""));
    return "";
}

/// Each core takes a file from end to end, so that one decodes or encodes while the device works for another.
void do_batch(const std::vector<Task>& tasks, const Job& job, const Options& options) {
#ifdef __GLIBC__
    // glibc would move pictures to its heap, where those of many sizes leave ever more holes.
    mallopt(M_MMAP_THRESHOLD, 1 << 18);
#endif
    Progress progress(tasks.size(), "files");
    std::atomic<std::size_t> next = 0, failures = 0, mistakes = 0;
    // One more than the cores, since a thread that waits for the device leaves its core idle.
    in_parallel(
        std::min<std::size_t>(tasks.size(), std::thread::hardware_concurrency() + 1), [&](std::size_t) {
            for (std::size_t i = 0; (i = next++) < tasks.size(); progress.advance()) {
                std::string lines;
                try {
                    for (const std::string& line : split(do_task(tasks[i], job, options, true), '\n')) {
                        if (!line.empty()) lines += fmt::format("{}: {}\n", tasks[i].input, line);
                    }
                } catch (const std::exception& error) {
                    progress.print(stderr,
                                   fmt::format("cloom: skipped '{}': {}\n", tasks[i].input, error.what()));
                    ++failures;
                    if (dynamic_cast<const UsageError*>(&error) != nullptr) ++mistakes;
                }
                if (!lines.empty()) progress.print(stdout, lines);
            }
        });
    if (failures == 0) return;
    if (mistakes == tasks.size()) refuse("the pipeline suits none of the {} files", tasks.size());
    fail("{} of {} files were skipped", failures.load(), tasks.size());
}

}  // namespace

void run(const Options& options) {
    const Job job = prepare_job(options);
    const std::vector<std::string> inputs = inputs_in(options);
    if (inputs.size() == 1 && is_video(inputs.front(), options))
        return run_video(job, inputs.front(), options);
    if (!options.raw.empty()) refuse("--raw takes one file, or '-'");
    const std::vector<Task> tasks = tasks_for(options);
    if (is_batch(options)) return do_batch(tasks, job, options);
    const bool into_folder = std::ranges::any_of(outputs_in(options), names_folder, &Assignment::file);
    for (const Task& task : tasks) fmt::print("{}", do_task(task, job, options, into_folder));
}

}  // namespace cloom::cli
