#pragma once

#include "base/lru.hpp"
#include "record/recording.hpp"

#include <mutex>

namespace cloom::exec {

/// Evaluates images on one device, and keeps its plans, programs and recordings.
class Engine {
public:
    /// An image with more pending nodes behind it starts to run, so that no graph grows for ever.
    static constexpr std::size_t most_pending = 256;

    static Engine& of(runtime::Context& context);

    /// With `reports`, also describes and times each kernel.
    void evaluate(std::span<const Image> images, const EvaluateOptions& options,
                  std::vector<KernelReport>* reports = nullptr);

    std::vector<KernelReport> explain(std::span<const Image> images, const EvaluateOptions& options);

    /// Shows the work that is pending behind the images.
    void inspect(std::span<const Image> images, const std::function<void(const Work&)>& look);

    bool is_pending(const Image& image);

    /// `Storage::held` and `Storage::send`, for an image that is computed.
    Storage::HeldRows held_rows(const Image& image);
    void send(const Image& image);

    /// Frees a result that no image stands for any more.
    void release(Result& result);

    /// Takes note of a new node, and says how many are pending behind it. Below `most_pending`, it may say
    /// more.
    std::size_t admit(const Image& image);

    /// What to evaluate now, of too much work that is pending behind the images.
    std::vector<Image> due_behind(std::span<const Image> images);

private:
    explicit Engine(runtime::Context& context) : context_(context), programs_(context) {}

    plan::Options planning_for(const EvaluateOptions& options) const;
    std::shared_ptr<Plan> plan_work(const plan::Options& planning);
    /// Null if programs had to be built first. The lock was then open, so the work must be collected again.
    std::shared_ptr<Recording> record_work(const EvaluateOptions& options,
                                           std::unique_lock<std::mutex>& lock);
    void build(Plan& plan, std::unique_lock<std::mutex>& lock);

    runtime::Context& context_;
    ProgramCache programs_;
    std::mutex mutex_;
    Work work_;
    std::string plan_key_;
    std::string recording_key_;
    Lru<std::shared_ptr<Plan>> plans_{256};
    Lru<std::shared_ptr<Recording>> recordings_{256};
};

}  // namespace cloom::exec
