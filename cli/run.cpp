#include "base/fail.hpp"
#include "base/text.hpp"
#include "batch.hpp"
#include "detail/pipelines.hpp"
#include "io/files.hpp"
#include "io/formats.hpp"
#include "results.hpp"
#include "tables.hpp"
#include "video.hpp"

#include <atomic>
#include <deque>

namespace cloom::cli {
namespace {

/// The CSV files of a run on pictures. Their rows wait until all the inputs are done, so that they are in the
/// order of those, under a header with the columns of all.
class Tables {
public:
    Tables(const Options& options, const std::vector<Task>& tasks)
        : outputs_(tables_in(options)), tasks_(tasks), rows_(tasks.size()) {
        for (const Assignment& output : outputs_) tables_.emplace_back(output.file);
    }

    bool is_empty() const { return outputs_.empty(); }

    std::vector<Rows> rows_of(const Task& task, const Pipeline::Results& results, const Job& job) const {
        std::vector<Rows> rows;
        for (const Assignment& output : outputs_)
            rows.emplace_back(output, results, job, task.input.empty() || !task.others.empty() ? "" : "file",
                              task.input);
        return rows;
    }

    void add(const Task& task, std::vector<Rows> rows) { rows_[&task - tasks_.data()] = std::move(rows); }

    /// If no input gave rows, the files stay as they were.
    void finish() {
        std::erase_if(rows_, [](const std::vector<Rows>& rows) { return rows.empty(); });
        if (rows_.empty()) return;
        for (std::size_t i = 0; i < tables_.size(); ++i) {
            for (const std::vector<Rows>& rows : rows_) tables_[i].expect(rows[i]);
            for (const std::vector<Rows>& rows : rows_) tables_[i].write(rows[i]);
            tables_[i].draft().flush();
        }
        for (Table& table : tables_) table.draft().commit();
    }

private:
    std::vector<Assignment> outputs_;
    const std::vector<Task>& tasks_;
    std::deque<Table> tables_;
    /// For each task, those of each table.
    std::vector<std::vector<Rows>> rows_;
};

/// Gives each file the device that has the fewest, so that a faster one gets more of them.
class DeviceLoads {
public:
    explicit DeviceLoads(const std::vector<Device>& devices) : devices_(devices), files_(devices.size()) {}

    /// With no devices to share the work, `work` gets none.
    std::string on_least_busy(const std::function<std::string(const std::optional<Device>&)>& work) {
        if (devices_.empty()) return work(std::nullopt);
        const auto least =
            std::ranges::min_element(files_, {}, [](const auto& files) { return files.load(); });
        ++*least;
        const std::unique_ptr<Count, void (*)(Count*)> busy(&*least, [](Count* files) { --*files; });
        return work(devices_[least - files_.begin()]);
    }

private:
    using Count = std::atomic<int>;

    const std::vector<Device>& devices_;
    std::vector<Count> files_;
};

/// Gives the text to print, if any.
std::string do_task(const Task& task, const Job& job, const Options& options, bool makes_folders,
                    Tables& tables, const std::optional<Device>& device = {}) {
    LoadOptions loading = options.loading;
    loading.device = device;
    std::optional<io::Loaded> input;
    if (io::is_animation(task.input)) fail("it is an animation; give it as the only input");
    if (!task.input.empty()) input = io::load_with_info(task.input, loading);
    const Pipeline::Results results = job.apply(input ? job.inputs_with(input->photo.image) : job.inputs);
    if (task.outputs.empty() && tables.is_empty()) return statistics_in(results, job, task.input);
    std::vector<Rows> rows = tables.rows_of(task, results, job);
    for (const Assignment& output : task.outputs) {
        const std::filesystem::path folder = std::filesystem::path(output.file).parent_path();
        if (makes_folders && !folder.empty()) std::filesystem::create_directories(folder);
    }
    SaveOptions saving{quality_in(options)};
    if (input)
        saving = {saving.quality, input->photo.icc_profile,
                  options.keep_metadata ? input->info.metadata : Metadata(), input->info.color};
    if (!task.outputs.empty()) save_results(results, task.outputs, job, saving);
    tables.add(task, std::move(rows));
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
    if (!options.labels_file.empty() && !options.outputs.empty() && tables_in(options).empty())
        refuse(
            "--labels is for what is printed or goes to a .csv file; to draw names, use "
            "draw_detections(labels=...)");
    Job job = prepare_job(options);
    const std::vector<std::string> inputs = inputs_in(options);
    if (inputs.size() == 1 && is_video(inputs.front(), options))
        return run_video(job, inputs.front(), options);
    if (!options.raw.empty()) refuse("--raw takes one file, or '-'");
    if (!options.rate.empty() || !options.codec.empty())
        refuse("--rate and --codec need a video as the only input");
    const bool takes_all = is_batch(options) && detail::takes_all_inputs(job.pipeline);
    const std::vector<Task> tasks = takes_all ? task_for_all(options) : tasks_for(options);
    if (takes_all && !tasks.empty()) job.load_others(tasks[0].input, tasks[0].others, options.loading);
    Tables tables(options, tasks);
    if (is_batch(options) && !takes_all) {
        DeviceLoads loads(job.devices);
        const auto work = [&](const Task& task) {
            const std::string text = loads.on_least_busy([&](const std::optional<Device>& device) {
                return do_task(task, job, options, true, tables, device);
            });
            return options.jsonl ? text : with_name(text, task.input);
        };
        return run_batch(tasks, options, job, work, [&] { tables.finish(); });
    }
    const bool into_folder = std::ranges::any_of(outputs_in(options), names_folder, &Assignment::file);
    for (const Task& task : tasks) fmt::print("{}", do_task(task, job, options, into_folder, tables));
    tables.finish();
}

}  // namespace cloom::cli
