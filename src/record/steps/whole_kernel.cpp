// The step for a routine's kernels: a library's, or a user's.
#include "base/fail.hpp"
#include "base/shape.hpp"
#include "memory/texture.hpp"
#include "record/steps/bindings.hpp"
#include "record/steps/guards.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::exec {
namespace {

/// About 10 ms of a slow compute unit.
constexpr double taps_per_unit = 1 << 26;
/// A work-group, unless the launch says. Its rows are as wide as a GPU's warp, so that loads coalesce.
constexpr std::size_t usual_group = 128, usual_group_width = 32;

/// Its buffers are those of `GroupBuffers`, with the lists' counts as the scratch, and then one for each
/// array.
class WholeKernelStep : public Step {
public:
    explicit WholeKernelStep(const PlannedKernel& kernel)
        : kernel_(kernel), group_(kernel.group), places_(group_) {}

    bool replay(Run& run) override {
        const graph::Routine& routine = *run.work.graph.call(group_.anchor).routine;
        try {
            place_arrays(placements_, group_, run);
            if (!group_.banded && !std::ranges::equal(placements_, layouts_, {}, &Placement::layout))
                record(routine, run, {}, {0, routine.batch});
            buffers_.resize(places_.count + placements_.size());
            find_buffers(buffers_, group_, run.work);
            buffers_[places_.scratch] = run.counts.buffer();
            group_.checked ? queue_checked(routine, run) : queue_plainly(routine, run);
            unpack_results(placements_, group_, run);
        } catch (const UsageError& error) {
            placements_.clear();
            refuse("{}: {}", run.work.nodes[group_.anchor]->step_name, error.what());
        } catch (...) {
            placements_.clear();
            throw;
        }
        placements_.clear();
        return true;
    }

private:
    using Passed = graph::LaunchArgument::Kind;

    /// Some of the batch.
    struct Images {
        std::int64_t first;
        std::int64_t end;
    };

    std::span<cl_mem> array_buffers() { return std::span(buffers_).subspan(places_.count); }

    void queue_plainly(const graph::Routine& routine, Run& run) {
        std::ranges::transform(placements_, array_buffers().begin(), [](const Placement& placement) {
            return placement.buffer != nullptr ? placement.buffer->handle() : nullptr;
        });
        queue(routine, run, nullptr);
    }

    void queue_checked(const graph::Routine& routine, Run& run) {
        const runtime::Buffer fault = blank_fault(run.context);
        buffers_[places_.fault] = fault.handle();
        run_guarded(run.context, routine, placements_, [&](std::span<const cl_mem> guarded) {
            std::ranges::copy(guarded, array_buffers().begin());
            queue(routine, run, &fault);
        });
    }

    void queue(const graph::Routine& routine, Run& run, const runtime::Buffer* fault) {
        std::vector<std::pair<runtime::Texture, bool>> textures;
        for (std::size_t i = 0; i < routine.arrays.size(); ++i) {
            const graph::Array& array = routine.arrays[i];
            if (array.texel_type == 0) continue;
            textures.emplace_back(runtime::Texture(run.context, array_buffers()[i], array.format.shape,
                                                   array.texel_type, array.name),
                                  array.is_input);
            array_buffers()[i] = textures.back().first.handle();
        }
        // A kernel that uses no list still takes a buffer for their counts.
        if (buffers_[places_.scratch] == nullptr) buffers_[places_.scratch] = buffers_[group_.inputs.size()];
        group_.banded ? queue_slices(routine, run, fault) : queue_launches(routine, run, fault);
        for (const auto& [texture, is_input] : textures) {
            if (!is_input) texture.store();
        }
    }

    void queue_launches(const graph::Routine& routine, Run& run, const runtime::Buffer* fault) const {
        for (std::size_t i = 0; i < launches_.size(); ++i) {
            run.queue(launches_[i], buffers_, i);
            if (fault != nullptr) check_fault(routine, routine.launches[i], read_fault(run.context, *fault));
        }
    }

    void queue_slices(const graph::Routine& routine, Run& run, const runtime::Buffer* fault) {
        const auto queue_slice = [&](std::int64_t image, plan::Rows slice, std::map<int, Held> held) {
            const LaunchFacts facts{.launch = {.items = 1}, .slice = slice, .held = std::move(held)};
            record(routine, run, facts, {image, image + 1});
            find_buffers(buffers_, group_, run.work, &facts.held);
            queue_launches(routine, run, fault);
        };
        Slicer(group_, run.work, run.context).for_each_slice(queue_slice);
    }

    void check_fault(const graph::Routine& routine, const graph::KernelLaunch& launch,
                     const lower::Fault& fault) const {
        if (fault.slot == 0) return;
        const std::size_t index = launch.arguments.at(static_cast<std::size_t>(fault.slot) - 1).subject;
        const Shape& shape = routine.arrays[index].format.shape;
        refuse(
            "its kernel {} reaches the element ({}, {}) of its argument {}, which has {} rows of {} samples",
            launch.entry, fault.x, fault.y, fault.slot,
            routine.arrays[index].fuses ? shape.height : placements_[index].layout.rows,
            shape.width * shape.channels);
    }

    void record(const graph::Routine& routine, const Run& run, const LaunchFacts& facts, Images images) {
        layouts_.clear();
        launches_.clear();
        const std::vector<const graph::KernelLaunch*> entries = routine.entries();
        for (const graph::KernelLaunch& launch : routine.launches) {
            const auto entry =
                std::ranges::find(entries, launch.entry, &graph::KernelLaunch::entry) - entries.begin();
            const runtime::Kernel& kernel =
                routine.built ? *routine.built : kernel_.program->at(static_cast<std::size_t>(entry));
            RecordedLaunch& recorded = launches_.emplace_back(kernel);
            for (const graph::LaunchArgument& argument : launch.arguments)
                add_argument(recorded, routine, argument);
            if (routine.built) {
                cover_range(recorded, launch);
                continue;
            }
            recorded.add_buffer(places_.scratch);
            if (routine.fuses_any()) {
                bind_arguments(recorded, kernel_, run.work, facts);
            } else if (group_.checked) {
                recorded.add_buffer(places_.fault);
            }
            cover_grid(recorded, launch, kernel, images, run.context);
        }
        for (const Placement& placement : placements_) layouts_.push_back(placement.layout);
    }

    void add_argument(RecordedLaunch& recorded, const graph::Routine& routine,
                      const graph::LaunchArgument& argument) const {
        if (argument.kind == Passed::local) return recorded.add_local(argument.subject);
        if (argument.kind != Passed::array) return recorded.add_bytes(argument.bytes, argument.name);
        const graph::Array& array = routine.arrays[argument.subject];
        if (array.fuses) return;
        recorded.add_buffer(places_.count + argument.subject);
        if (routine.built) return;
        const Layout& layout = placements_[argument.subject].layout;
        const Shape& shape = array.format.shape;
        const bool is_stacked = routine.batch == 1
                                    ? !array.format.is_counted
                                    : !array.is_input && shape.batch == routine.batch * shape.planes;
        const std::int64_t rows = layout.rows * (is_stacked ? shape.batch / routine.batch : 1);
        const std::int64_t image_rows = shape.batch == 1 ? 0 : rows;
        recorded.add_ints(layout.pitch, rows, image_rows * static_cast<std::int64_t>(layout.pitch),
                          layout.counter);
        if (group_.checked)
            recorded.add_ints(View{nullptr, array.format.type, array.format.shape}.row_bytes());
    }

    static void cover_range(RecordedLaunch& recorded, const graph::KernelLaunch& launch) {
        RecordedLaunch::Sizes range{1, 1, 1}, group = range;
        std::ranges::copy(launch.range, range.begin());
        std::ranges::copy(launch.group, group.begin());
        recorded.cover(launch.range.size(), {}, range, group, range);
    }

    void cover_grid(RecordedLaunch& recorded, const graph::KernelLaunch& launch,
                    const runtime::Kernel& kernel, Images images, const runtime::Context& context) const {
        const graph::Grid& grid = launch.grid;
        const auto count = [&](const graph::Length& length) {
            return static_cast<std::size_t>(std::ceil(resolve(length, placements_)));
        };
        const std::size_t columns = count(grid.columns), rows = count(grid.rows);
        if (columns == 0 || rows == 0) return;
        const auto asked = static_cast<std::size_t>(grid.group);
        const std::size_t most = std::min(
            {asked > 0 ? asked : usual_group, kernel.largest_group(), context.limits().work_group_size});
        if (grid.is_group_fixed && most < asked)
            fail("the kernel {} needs work-groups of {}, but {} runs it in at most {}", launch.entry, asked,
                 context.hardware().info.name, most);
        // A CPU runs a work-group's items one after another, and foresees only reads that follow each other.
        const bool is_one_row =
            asked > 0 || rows == 1 || (context.limits().is_cpu && columns >= 4 * most) ||
            context.hardware().info.largest_work_group_sides.at(1) < usual_group / usual_group_width;
        const std::size_t across = is_one_row ? most : std::min(most, usual_group_width);
        const RecordedLaunch::Sizes group{across, most / across, 1};
        const RecordedLaunch::Sizes last{asked > 0 ? columns * across : round_up(columns, across),
                                         round_up(rows, group[1]), static_cast<std::size_t>(images.end)};
        const RecordedLaunch::Sizes first{0, 0, static_cast<std::size_t>(images.first)};
        // A CPU has no watchdog, and PoCL would compile the kernel again for a piece that starts elsewhere.
        if (context.limits().is_cpu) return recorded.cover(3, first, last, group, last);
        const double piece_rows =
            taps_per_unit * context.limits().compute_units /
            (std::max(resolve(grid.taps, placements_), 1.0) * static_cast<double>(last[0]));
        const auto within = [](double number, std::size_t limit) {
            return static_cast<std::size_t>(std::clamp(number, 1.0, static_cast<double>(limit)));
        };
        recorded.cover(3, first, last, group,
                       {last[0], round_up(within(piece_rows, last[1]), group[1]),
                        within(piece_rows / static_cast<double>(last[1]), last[2])});
    }

    const PlannedKernel& kernel_;
    const plan::Group& group_;
    GroupBuffers places_;
    std::vector<Placement> placements_;
    std::vector<cl_mem> buffers_;
    /// What the launches were recorded for. They change when a list gets more room.
    std::vector<Layout> layouts_;
    std::vector<RecordedLaunch> launches_;
};

}  // namespace

std::unique_ptr<Step> whole_kernel_step(const PlannedKernel& kernel) {
    return std::make_unique<WholeKernelStep>(kernel);
}

}  // namespace cloom::exec
