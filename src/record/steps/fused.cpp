// The step for a kernel that cloom has written from scalar operators.
#include "base/shape.hpp"
#include "memory/transfer.hpp"
#include "record/mistakes.hpp"
#include "record/steps/bindings.hpp"

#include <algorithm>

namespace cloom::exec {
namespace {

class FusedStep : public Step {
public:
    explicit FusedStep(const PlannedKernel& kernel)
        : kernel_(kernel), group_(kernel.group), places_(group_), buffers_(places_.count) {}

    bool replay(Run& run) override {
        const Work& work = run.work;
        const Acquisitions acquired(run.context, group_, work);
        allocate_outputs(run);
        if (!is_recorded_) record(run);
        if (!planned_.ends_in_one()) clear_counts(run);
        runtime::Buffer scratch, fault;
        if (planned_.scratch_bytes > 0) scratch = run.context.pool().allocate(planned_.scratch_bytes);
        if (group_.checked) fault = blank_fault(run.context);
        buffers_[places_.scratch] = scratch.handle();
        buffers_[places_.fault] = fault.handle();
        if (group_.banded) {
            queue_slices(run);
        } else {
            find_buffers(buffers_, group_, work);
            const auto queue = [&](cl_mem zeros) {
                buffers_[places_.zeros] = zeros;
                for (const RecordedLaunch& launch : launches_) run.queue(launch, buffers_);
            };
            planned_.ends_in_one() ? run.context.zeros().lend(queue) : queue(nullptr);
        }
        if (!group_.checked) return true;
        if (const lower::Fault found = read_fault(run.context, fault); found.slot != 0)
            refuse_read(work.graph.call(group_.leader()), found);
        return true;
    }

private:
    const Shape& domain(const Run& run) const { return run.work.graph.call(group_.leader()).domain; }

    void allocate_outputs(Run& run) const {
        for (const int value : group_.outputs) {
            Result& result = *run.work.results[value];
            if (result.storage.holder() == graph::Holder::own) result.storage = {run.context, result.format};
        }
    }

    void clear_counts(Run& run) const {
        for (const int value : group_.outputs) {
            const Result& result = *run.work.results[value];
            if (run.work.graph.call(run.work.graph.values[value].stage).op->counts() &&
                !result.storage.is_banded())
                runtime::clear(run.context, result.storage.band().handle(), result.storage.bytes());
        }
    }

    void record(const Run& run) {
        planned_ = plan::plan_launches(group_, run.work.graph, run.context.limits());
        launches_.clear();
        for (std::size_t i = 0; i < planned_.count && !group_.banded; ++i)
            launches_.push_back(
                recorded(run, {planned_.list.at(i), planned_.list[0].items}, 0, domain(run).batch));
        is_recorded_ = true;
    }

    RecordedLaunch recorded(const Run& run, const LaunchFacts& facts, std::int64_t first_image,
                            std::int64_t last_image) const {
        const plan::Launch& launch = facts.launch;
        const runtime::Kernel& entry = (*kernel_.program)[launch.entry];
        RecordedLaunch result(entry);
        bind_arguments(result, kernel_, run.work, facts);
        const std::size_t group = std::min(launch.group_size, entry.largest_group());
        const std::size_t items = round_up(static_cast<std::size_t>(launch.items), group);
        const auto images = static_cast<std::size_t>(last_image);
        result.cover(2, {0, static_cast<std::size_t>(first_image), 0}, {items, images, 1}, {group, 1, 1},
                     {round_up(std::min(launch.piece, items), group),
                      std::clamp<std::size_t>(launch.piece / items, 1, images), 1});
        return result;
    }

    /// Which rows a slice finds in which buffer is known only as it runs, so slices are recorded anew each
    /// time.
    void queue_slices(Run& run) {
        LaunchFacts facts{.partials = planned_.list[0].items};
        const auto queue = [&](std::int64_t image, plan::Rows slice, std::map<int, Held> held) {
            facts.slice = slice;
            facts.held = std::move(held);
            find_buffers(buffers_, group_, run.work, &facts.held);
            facts.launch =
                plan::plan_launches(group_, run.work.graph, run.context.limits(), slice.count()).list[0];
            run.queue(recorded(run, facts, image, image + 1), buffers_);
        };
        Slicer(group_, run.work, run.context).for_each_slice(queue);
        for (std::size_t i = 1; i < planned_.count; ++i) {
            facts.launch = planned_.list.at(i);
            run.queue(recorded(run, facts, 0, domain(run).batch), buffers_);
        }
    }

    const PlannedKernel& kernel_;
    const plan::Group& group_;
    GroupBuffers places_;
    std::vector<cl_mem> buffers_;
    bool is_recorded_ = false;
    plan::Launches planned_;
    std::vector<RecordedLaunch> launches_;
};

}  // namespace

std::unique_ptr<Step> fused_step(const PlannedKernel& kernel) {
    return std::make_unique<FusedStep>(kernel);
}

}  // namespace cloom::exec
