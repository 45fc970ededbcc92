// Walks the graph from its results to its inputs. A stage joins the first kernel that reads it, or starts one
// that runs before all so far. Either way it runs before its readers, so no cycle can form.
#include "base/shape.hpp"
#include "plan/loops.hpp"
#include "plan/passes.hpp"
#include "plan/schedule.hpp"

#include <algorithm>

namespace cloom::plan {
namespace {

using opdef::Role;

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
          pieces_(cut_loops(graph)),
          group_of_(graph.stages.size()) {
        for (int stage = 0; stage < graph.stage_count(); ++stage) {
            schedules_.push_back(choose_schedule(graph.call(stage), limits, options));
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
    bool is_point(int stage) const {
        return !schedules_[stage]->has_anchor && !graph_.call(stage).op->has(Role::window);
    }

    void add(Group& group, int stage) const {
        group.stages.insert(group.stages.begin(), stage);
        if (schedules_[stage]->takes_any_window) group.schedule = schedules_[stage];
        if (!schedules_[stage]->has_anchor || std::ranges::count(group.sampled, stage) != 0) return;
        group.anchor = stage;
        group.schedule = schedules_[stage];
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
            !schedules_[stage]->has_anchor &&
            same_extent(graph_.call(groups_.back().leader()).domain, graph_.call(stage).domain) &&
            join(stage, newest).empty()) {
            return;
        }
        Group& group = groups_.emplace_back();
        group.schedule = schedules_[stage];
        group.serial = options_.serial;
        group.checked = options_.check;
        group.banded = options_.banded;
        group.split_reason = reason;
        add(group, stage);
        group_of_[stage] = newest + 1;
    }

    /// Puts the stage into the group, or says why not.
    std::string_view join(int stage, int index) {
        std::string_view reason = obstacle(stage, index);
        if (!reason.empty()) return reason;
        Group group = groups_[index];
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

    bool crosses_pieces(int stage, const Group& group) const {
        return pieces_[stage] != 0 && std::ranges::any_of(group.stages, [&](int other) {
                   return pieces_[other] != 0 && pieces_[other] != pieces_[stage];
               });
    }

    std::string_view obstacle(int stage, int index) const {
        const Group& group = groups_[index];
        const Schedule& own = *schedules_[stage];
        if (graph_.call(stage).planar) return "its channels become planes";
        if (!own.ends_kernel.empty()) return own.ends_kernel;
        if (read_as(stage, index, Role::table))
            return graph_.call(group.leader()).routine ? "a whole kernel or a host step reads it from memory"
                                                       : "a table must be whole before it is read";
        if (crosses_pieces(stage, group))
            return "a loop is cut so that any number of turns needs the same kernels";
        if (group.is_stencil() && !own.has_anchor) return {};
        const auto sampled = static_cast<std::size_t>(
            std::ranges::count_if(uses_[stage], [&](const Use& use) { return samples(use, index); }));
        bool wanted = false;
        graph_.for_results(stage, [&](int, int value) { wanted = wanted || graph_.values[value].wanted; });
        const Fusion fusion{
            .graph = graph_,
            .limits = limits_,
            .group = group,
            .stage = stage,
            .is_point = is_point(stage),
            .has_only_points = std::ranges::all_of(group.stages, [&](int other) { return is_point(other); }),
            .is_read_in_window = read_as(stage, index, Role::window),
            .is_sampled = sampled > 0,
            .is_needed_whole = wanted || sampled < uses_[stage].size()};
        return group.is_stencil() ? own.obstacle_after(fusion) : group.schedule->obstacle_before(fusion);
    }

    const Graph& graph_;
    const DeviceLimits& limits_;
    const Options& options_;
    std::vector<std::vector<Use>> uses_;
    std::vector<const Schedule*> schedules_;
    std::vector<int> pieces_;
    std::vector<int> group_of_;
    /// The last to run comes first.
    std::vector<Group> groups_;
};

}  // namespace

std::vector<Group> group_stages(const Graph& graph, const DeviceLimits& limits, const Options& options) {
    return Grouper(graph, limits, options).run();
}

}  // namespace cloom::plan
