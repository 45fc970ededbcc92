#pragma once

#include "cloom/inspect.hpp"
#include "record/counts.hpp"
#include "record/launch.hpp"
#include "record/programs.hpp"
#include "record/work.hpp"

namespace cloom::exec {

/// What the steps of one evaluation share.
struct Run {
    runtime::Context& context;
    const Work& work;
    ListCounts& counts;
    /// In a profile or a trace, the step's reports, which get their times as it runs. Else it is empty.
    std::vector<KernelReport> reports = {};
    bool is_profiled = false;

    /// Replays a launch that belongs to one of the reports.
    void queue(const RecordedLaunch& launch, std::span<const cl_mem> buffers, std::size_t report = 0);
};

/// How one group of a plan runs at one set of sizes and parameters. It records its launches the first time.
class Step {
public:
    virtual ~Step() = default;

    /// Such a step also reads inputs that are not on the device yet.
    virtual bool runs_on_the_host() const { return false; }

    /// Allocates the group's outputs and queues its work. False if it found that a list has outgrown its
    /// room.
    virtual bool replay(Run& run) = 0;
};

/// A buffer for a checked kernel's `Fault`, and what the kernel has put in it.
runtime::Buffer blank_fault(runtime::Context& context);
lower::Fault read_fault(runtime::Context& context, const runtime::Buffer& buffer);

// The planned kernel must outlive each.
std::unique_ptr<Step> fused_step(const PlannedKernel& kernel);
std::unique_ptr<Step> whole_kernel_step(const PlannedKernel& kernel);
std::unique_ptr<Step> host_step(const PlannedKernel& kernel);

}  // namespace cloom::exec
