#include "base/fail.hpp"
#include "base/text.hpp"
#include "batch.hpp"
#include "io/files.hpp"
#include "io/formats.hpp"
#include "results.hpp"
#include "video.hpp"

namespace cloom::cli {
namespace {

/// Gives the text to print, if any.
std::string do_task(const Task& task, const Job& job, const Options& options, bool makes_folders) {
    std::optional<io::Loaded> input;
    if (io::is_animation(task.input)) fail("it is an animation; give it as the only input");
    if (!task.input.empty()) input = io::load_with_info(task.input, options.loading);
    const Pipeline::Results results =
        job.pipeline.apply(input ? job.inputs_with(input->photo.image) : job.inputs);
    if (task.outputs.empty()) return statistics_in(results, job, task.input);
    for (const Assignment& output : task.outputs) {
        const std::filesystem::path folder = std::filesystem::path(output.file).parent_path();
        if (makes_folders && !folder.empty()) std::filesystem::create_directories(folder);
    }
    SaveOptions saving{quality_in(options)};
    if (input)
        saving = {saving.quality, input->photo.icc_profile,
                  options.keep_metadata ? input->info.metadata : Metadata(), input->info.color};
    save_results(results, task.outputs, job, saving);
    return "";
}

std::string with_name(const std::string& text, const std::string& name) {
    std::string lines;
    for (const std::string& line : split(text, '\n')) {
        if (!line.empty()) lines += fmt::format("{}: {}\n", name, line);
    }
    return lines;
}

}  // namespace

void run(const Options& options) {
    const Job job = prepare_job(options);
    const std::vector<std::string> inputs = inputs_in(options);
    if (inputs.size() == 1 && is_video(inputs.front(), options))
        return run_video(job, inputs.front(), options);
    if (!options.raw.empty()) refuse("--raw takes one file, or '-'");
    if (!options.rate.empty() || !options.codec.empty())
        refuse("--rate and --codec need a video as the only input");
    const std::vector<Task> tasks = tasks_for(options);
    if (is_batch(options))
        return run_batch(tasks, options, [&](const Task& task) {
            const std::string text = do_task(task, job, options, true);
            return options.jsonl ? text : with_name(text, task.input);
        });
    const bool into_folder = std::ranges::any_of(outputs_in(options), names_folder, &Assignment::file);
    for (const Task& task : tasks) fmt::print("{}", do_task(task, job, options, into_folder));
}

}  // namespace cloom::cli
