#pragma once

#include "memory/slicer.hpp"
#include "plan/launches.hpp"
#include "record/steps/step.hpp"

namespace cloom::exec {

/// The buffers of a group's kernel are those of its inputs, then those of its outputs, and then these three.
struct GroupBuffers {
    explicit GroupBuffers(const plan::Group& group)
        : scratch(group.inputs.size() + group.outputs.size()),
          zeros(scratch + 1),
          fault(zeros + 1),
          count(fault + 1) {}

    std::size_t scratch, zeros, fault, count;
};

/// What a launch's arguments depend on, besides the graph.
struct LaunchFacts {
    plan::Launch launch = {};
    /// The partial results that a reduction keeps for each image.
    int partials = 0;
    /// For a group in bands.
    plan::Rows slice = {};
    std::map<int, Held> held = {};
};

/// Adds the arguments that lowering has declared for the group. Its outputs must have their storage.
void bind_arguments(RecordedLaunch& recorded, const PlannedKernel& kernel, const Work& work,
                    const LaunchFacts& facts);

/// Puts the handles of the group's inputs and outputs into the first of `buffers`.
void find_buffers(std::span<cl_mem> buffers, const plan::Group& group, const Work& work,
                  const std::map<int, Held>* held = nullptr);

/// Memory of other APIs that a group uses, which is OpenCL's for as long as this lives.
class Acquisitions {
public:
    Acquisitions(runtime::Context& context, const plan::Group& group, const Work& work);
    Acquisitions(const Acquisitions&) = delete;
    Acquisitions& operator=(const Acquisitions&) = delete;
    ~Acquisitions() { release(); }

private:
    cl_int queue(runtime::Handover::Call call, const runtime::Buffer& buffer);
    void release();

    runtime::Context& context_;
    std::vector<const runtime::Buffer*> taken_;
};

}  // namespace cloom::exec
