#include "batch.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "detail/batcher.hpp"
#include "guard.hpp"
#include "progress.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace cloom::cli {
namespace {

/// While it lives, a request to stop is only noted. A second one takes effect.
class HeldSignals {
public:
    HeldSignals() {
        for (const int number : {SIGINT, SIGTERM,
#ifdef SIGHUP
                                 SIGHUP
#endif
             }) {
            const auto before = std::signal(number, [](int caught) {
                received = caught;
                static_cast<void>(std::signal(caught, SIG_DFL));
            });
            if (before == SIG_IGN) static_cast<void>(std::signal(number, SIG_IGN));
            handlers_.emplace_back(number, before);
        }
    }
    ~HeldSignals() {
        for (const auto& [number, handler] : handlers_) static_cast<void>(std::signal(number, handler));
    }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;

    static inline std::atomic<int> received = 0;

private:
    std::vector<std::pair<int, void (*)(int)>> handlers_;
};

class Batch {
public:
    using Work = std::function<std::string(const Task&)>;

    explicit Batch(const std::vector<Task>& tasks)
        : tasks_(tasks), outcomes_(tasks.size()), progress_(tasks.size(), "files") {}

    /// Each core takes a file from end to end, so that one decodes or encodes while the device works for
    /// another.
    void run(const Job& job, const Work& work) {
        using detail::Batcher;
        // One more for each device, since a thread that waits for that leaves its core idle.
        const std::size_t devices = std::max<std::size_t>(job.devices.size(), 1);
        const std::size_t threads = std::min(tasks_.size(), std::thread::hardware_concurrency() + devices);
        // A short folder would not earn back the builds for a batch, nor the filling of the last one.
        const bool makes_batches = tasks_.size() >= 4 * Batcher::size * devices && job.evaluation.fuse &&
                                   !job.evaluation.check && detail::runs_in_batches(job.pipeline);
        if (!makes_batches) return in_parallel(threads, [&](std::size_t) { take_tasks(work); });
        // While one batch runs, the files of the next are decoded.
        const std::size_t members = std::max(threads, 2 * Batcher::size * devices);
        Batcher batcher;
        in_parallel(members, [&](std::size_t) { batcher.take_part([&] { take_tasks(work); }); });
    }

    void list_what_is_done() {
        const auto done =
            std::ranges::count_if(outcomes_, [](const auto& each) { return each && each->is_done; });
        std::string lines =
            fmt::format("cloom: stopped; {} of {} files are done, and the others are as they were\n", done,
                        tasks_.size());
        for (std::size_t i = 0; i < tasks_.size(); ++i) {
            if (outcomes_[i] && outcomes_[i]->is_done)
                lines += fmt::format("cloom: done '{}'\n", tasks_[i].input);
        }
        progress_.print(stderr, lines);
    }

    /// A mistake is told once, however many files it holds for.
    void report_failures() {
        std::map<std::string, std::vector<std::string>> mistakes;
        std::size_t failures = 0, mistaken = 0;
        for (std::size_t i = 0; i < tasks_.size(); ++i) {
            failures += outcomes_[i]->is_done ? 0 : 1;
            if (outcomes_[i]->mistake.empty()) continue;
            mistakes[outcomes_[i]->mistake].push_back(tasks_[i].input);
            ++mistaken;
        }
        if (mistaken == tasks_.size() && mistakes.size() == 1)
            refuse("the pipeline suits none of the {} files: {}", tasks_.size(), mistakes.begin()->first);
        for (const auto& [mistake, files] : mistakes)
            progress_.print(stderr,
                            fmt::format("cloom: skipped '{}': {}\n", fmt::join(files, "', '"), mistake));
        if (failures == 0) return;
        if (mistaken == tasks_.size()) refuse("the pipeline suits none of the {} files", tasks_.size());
        fail("{} of {} files were skipped", failures, tasks_.size());
    }

private:
    struct Outcome {
        bool is_done = false;
        std::string text = {};
        std::string mistake = {};
    };

    void take_tasks(const Work& work) {
        for (std::size_t i = 0; HeldSignals::received == 0 && (i = next_++) < tasks_.size();
             progress_.advance()) {
            try {
                record(i, {.is_done = true, .text = work(tasks_[i])});
            } catch (const UsageError& error) {
                record(i, {.mistake = without_output(error.what(), tasks_[i])});
            } catch (const std::exception& error) {
                progress_.print(stderr,
                                fmt::format("cloom: skipped '{}': {}\n", tasks_[i].input, error.what()));
                record(i, {});
            }
        }
    }

    static std::string without_output(std::string message, const Task& task) {
        for (const Assignment& output : task.outputs) {
            const std::string start = fmt::format("cannot write '{}': ", output.file);
            if (message.starts_with(start)) message.erase(0, start.size());
        }
        return message;
    }

    void record(std::size_t index, Outcome outcome) {
        const std::scoped_lock lock(mutex_);
        outcomes_[index] = std::move(outcome);
        for (; printed_ < outcomes_.size() && outcomes_[printed_]; ++printed_) {
            if (const std::string text = std::exchange(outcomes_[printed_]->text, ""); !text.empty())
                progress_.print(stdout, text);
        }
    }

    const std::vector<Task>& tasks_;
    std::vector<std::optional<Outcome>> outcomes_;
    std::atomic<std::size_t> next_ = 0;
    std::size_t printed_ = 0;
    std::mutex mutex_;
    Progress progress_;
};

}  // namespace

void run_batch(const std::vector<Task>& tasks, const Options& options, const Job& job,
               const std::function<std::string(const Task&)>& work, const std::function<void()>& finish) {
#ifdef __GLIBC__
    // glibc would move pictures to its heap, where those of many sizes leave ever more holes.
    mallopt(M_MMAP_THRESHOLD, 1 << 18);
#endif
    // Nothing on the disk shows which files of a run in place are done, so it must say so when it is stopped.
    const Guard guard(options, tasks);
    const auto is_in_place = [&](const Task& task) {
        return std::ranges::any_of(task.outputs,
                                   [&](const Assignment& output) { return guard.is_input(output.file); });
    };
    std::optional<HeldSignals> held;
    if (options.overwrite && std::ranges::any_of(tasks, is_in_place)) {
        // A driver may install handlers of its own when it starts, and they must not come after these.
        static_cast<void>(Device());
        held.emplace();
    }
    Batch batch(tasks);
    batch.run(job, work);
    if (const int number = HeldSignals::received; number != 0) {
        batch.list_what_is_done();
        static_cast<void>(std::raise(number));
        fail("it was stopped");
    }
    finish();
    batch.report_failures();
}

}  // namespace cloom::cli
