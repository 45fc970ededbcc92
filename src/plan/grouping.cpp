// Walks the graph from its results to its inputs. A stage joins the first kernel that reads it, or starts one
// that runs before all so far. Either way it runs before its readers, so no cycle can form.
#include "base/shape.hpp"
#include "plan/passes.hpp"

#include <algorithm>

namespace cloom::plan {
namespace {

using opdef::Role;

/// The widest radius at which registers beat reading memory again.
constexpr int largest_patch_radius = 4;

enum class Pattern { point, window, far_window, slide, wrapped_window, sampler, reduction, routine };

struct Use {
    int stage;
    Role role;
};

class Grouper {
public:
    Grouper(const Graph& graph, const DeviceLimits& limits, const Options& options)
        : graph_(graph),
          limits_(limits),
          options_(options),
          uses_(graph.stages.size()),
          group_of_(graph.stages.size()) {
        for (int stage = 0; stage < graph.stage_count(); ++stage) {
            graph.for_inputs(stage, [&](int slot, int value) {
                const int producer = graph.values[value].stage;
                if (producer >= 0) uses_[producer].push_back({stage, graph.call(stage).slot(slot).role});
            });
        }
    }

    std::vector<Group> run() {
        for (int stage = graph_.stage_count() - 1; stage >= 0; --stage) place(stage);
        std::ranges::reverse(groups_);
        return std::move(groups_);
    }

private:
    Pattern pattern_of(int stage) const {
        const graph::Call& call = graph_.call(stage);
        if (call.routine) return Pattern::routine;
        if (call.op->reduces()) return Pattern::reduction;
        if (call.op->has(Role::sampler)) return Pattern::sampler;
        if (options_.check) return Pattern::far_window;
        if (call.slide == graph::Slide::taps ? options_.serial && limits_.is_cpu
                                             : call.slide != graph::Slide::none)
            return Pattern::slide;
        if (!call.op->has(Role::window)) return Pattern::point;
        int radius = 0;
        for (const graph::Operand& operand : call.operands)
            radius = std::max({radius, operand.radius.x, operand.radius.y});
        if (!call.small_windows || (!options_.serial && radius > largest_patch_radius))
            return Pattern::far_window;
        return call.border() == Border::wrap && radius > 0 ? Pattern::wrapped_window : Pattern::window;
    }

    void add(Group& group, int stage) const {
        group.stages.insert(group.stages.begin(), stage);
        const Pattern pattern = pattern_of(stage);
        if (pattern == Pattern::point || pattern == Pattern::window) return;
        group.anchor = stage;
        group.schedule = pattern == Pattern::reduction ? Schedule::reduce
                         : pattern == Pattern::routine ? Schedule::routine
                         : pattern == Pattern::slide   ? Schedule::slide
                                                       : Schedule::gather;
    }

    void place(int stage) {
        int first_reader = -1;
        for (const Use& use : uses_[stage]) first_reader = std::max(first_reader, group_of_[use.stage]);
        std::string_view reason;
        if (first_reader >= 0) {
            reason = options_.fuse ? join(stage, first_reader) : "fusion is off";
            if (reason.empty()) return;
        }
        // Side by side with other work of its size, it may still share that work's inputs.
        const int newest = static_cast<int>(groups_.size()) - 1;
        if (options_.fuse && newest > first_reader && groups_.back().is_stencil() &&
            pattern_of(stage) <= Pattern::window &&
            same_extent(graph_.call(groups_.back().leader()).domain, graph_.call(stage).domain) &&
            join(stage, newest).empty()) {
            return;
        }
        Group& group = groups_.emplace_back();
        group.schedule = options_.serial ? Schedule::strip : Schedule::patch;
        group.serial = options_.serial;
        group.checked = options_.check;
        group.banded = options_.banded;
        group.split_reason = reason;
        add(group, stage);
        group_of_[stage] = newest + 1;
    }

    /// Puts the stage into the group, or says why not.
    std::string_view join(int stage, int index) {
        Group group = groups_[index];
        std::string_view reason =
            group.is_stencil() ? stencil_obstacle(stage, group) : anchor_obstacle(stage, index);
        if (pattern_of(stage) == Pattern::reduction)
            reason = "a reduction must end before its result is read";
        if (read_as(stage, index, Role::table)) reason = "a table must be whole before it is read";
        if (pattern_of(stage) == Pattern::routine) reason = "it writes its results itself";
        if (graph_.call(stage).planar) reason = "its channels become planes";
        if (!reason.empty()) return reason;
        if (std::ranges::any_of(uses_[stage], [&](const Use& use) { return samples(use, index); }))
            group.sampled.push_back(stage);
        add(group, stage);
        reason = broken_budget(group, graph_, limits_);
        if (!reason.empty()) return reason;
        groups_[index] = std::move(group);
        group_of_[stage] = index;
        return {};
    }

    bool read_as(int stage, int index, Role role) const {
        return std::ranges::any_of(
            uses_[stage], [&](const Use& use) { return group_of_[use.stage] == index && use.role == role; });
    }

    bool samples(const Use& use, int index) const {
        return group_of_[use.stage] == index &&
               (use.role == Role::sampler || std::ranges::count(groups_[index].sampled, use.stage) != 0);
    }

    std::string_view stencil_obstacle(int stage, const Group& group) const {
        const Pattern pattern = pattern_of(stage);
        const bool only_points =
            std::ranges::all_of(group.stages, [&](int other) { return pattern_of(other) == Pattern::point; });
        if (pattern == Pattern::slide && only_points) return slide_obstacle(stage, group);
        if (pattern <= Pattern::window || only_points) return {};
        if (pattern == Pattern::far_window || pattern == Pattern::slide)
            return "its window is too large to share a kernel with another window";
        if (pattern == Pattern::wrapped_window) return "a wrapped border reads the far side of the image";
        return "a window would repeat the resampling";
    }

    std::string_view slide_obstacle(int stage, const Group& group) const {
        bool fits = true;
        for (const int other : group.stages) {
            fits = fits && graph_.call(other).works_on_samples() && !graph_.has_texture(other);
            graph_.for_inputs(other, [&](int slot, int value) {
                const int producer = graph_.values[value].stage;
                fits = fits && (graph_.call(other).slot(slot).role == Role::table || producer == stage ||
                                std::ranges::count(group.stages, producer) != 0);
            });
        }
        return fits ? "" : "only steps on its own samples fuse after a long window";
    }

    std::string_view anchor_obstacle(int stage, int index) const {
        const Group& group = groups_[index];
        if (read_as(stage, index, Role::window) || group.schedule == Schedule::slide) {
            return pattern_of(group.anchor) == Pattern::wrapped_window
                       ? "a wrapped border reads the far side of the image"
                       : "a large window would compute it again for each tap";
        }
        if (pattern_of(stage) != Pattern::point) {
            return group.schedule == Schedule::reduce
                       ? "only point operators fuse into a reduction"
                       : "only point operators fuse around a resampling or a large window";
        }
        const auto sampled = static_cast<std::size_t>(
            std::ranges::count_if(uses_[stage], [&](const Use& use) { return samples(use, index); }));
        bool wanted = false;
        graph_.for_results(stage, [&](int, int value) { wanted = wanted || graph_.values[value].wanted; });
        if (sampled > 0 && (wanted || sampled < uses_[stage].size()))
            return "it is both resampled and needed whole";
        if (sampled > 0 && graph_.has_texture(stage) && !takes_texture(group))
            return "only a built-in with one source resamples an OpenCL image in place";
        return {};
    }

    /// A structure cannot hold an OpenCL image, so the emitter must pass one beside the sampler.
    bool takes_texture(const Group& group) const {
        const opdef::Definition& op = *graph_.call(group.anchor).op;
        return op.builtin && std::ranges::count(op.slots, Role::sampler, &opdef::Slot::role) == 1 &&
               std::ranges::none_of(group.sampled, [&](int other) { return graph_.has_texture(other); });
    }

    const Graph& graph_;
    const DeviceLimits& limits_;
    const Options& options_;
    std::vector<std::vector<Use>> uses_;
    std::vector<int> group_of_;
    /// The last to run comes first.
    std::vector<Group> groups_;
};

}  // namespace

std::vector<Group> group_stages(const Graph& graph, const DeviceLimits& limits, const Options& options) {
    return Grouper(graph, limits, options).run();
}

}  // namespace cloom::plan
