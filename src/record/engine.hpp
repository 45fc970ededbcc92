#pragma once

#include "base/lru.hpp"
#include "record/launch.hpp"

#include <cloom/inspect.hpp>

namespace cloom::exec {

/// Evaluates images on one device, and keeps its plans and programs.
class Engine {
public:
    static Engine& of(runtime::Context& context);

    /// With `reports`, also describes and times each kernel.
    void evaluate(std::span<const Image> images, const EvaluateOptions& options,
                  std::vector<KernelReport>* reports = nullptr);

    std::vector<KernelReport> explain(std::span<const Image> images, const EvaluateOptions& options);

    /// Shows the work that is pending behind the images.
    void inspect(std::span<const Image> images, const std::function<void(const Work&)>& look);

    /// Takes note of a new node. If too much is pending behind it, runs that, so that no graph grows for
    /// ever.
    void admit(const Image& image);

private:
    using Plan = std::vector<PlannedKernel>;

    explicit Engine(runtime::Context& context) : context_(context) {}

    std::shared_ptr<Plan> plan_work(const EvaluateOptions& options);
    void build(PlannedKernel& kernel);
    void run(Plan& plan, std::vector<KernelReport>* reports);
    /// Frees what was computed only on the way, or everything after a failure.
    void discard(bool wanted_too);

    runtime::Context& context_;
    std::mutex mutex_;
    Work work_;
    std::string key_;
    Lru<std::shared_ptr<Plan>> plans_{256};
    Lru<std::shared_ptr<const Program>> programs_{512};
};

}  // namespace cloom::exec
