#pragma once

#include "record/steps/step.hpp"

namespace cloom::exec {

/// A plan at one set of sizes and parameters: its kernels, their arguments and launch sizes, and the buffers
/// to take from the pool. A repeated call only replays it.
class Recording {
public:
    /// The plan's programs must be built.
    Recording(std::shared_ptr<const Plan> plan, const Work& work);

    /// Queues the work. If it has lists, waits for their lengths, and runs again until they all fit.
    /// Afterwards only the wanted values have storage; after a failure, none has. With `reports`, times each
    /// kernel.
    void replay(runtime::Context& context, const Work& work, std::vector<KernelReport>* reports);

private:
    bool try_replay(runtime::Context& context, const Work& work, std::vector<KernelReport>* reports);
    void keep_lengths(const Work& work) const;
    /// Frees what was computed only on the way, or everything.
    void discard(const Work& work, bool wanted_too);

    std::shared_ptr<const Plan> plan_;
    std::vector<std::unique_ptr<Step>> steps_;
    /// The most counts that its lists take.
    std::size_t counters_ = 0;
    ListCounts counts_;
};

}  // namespace cloom::exec
