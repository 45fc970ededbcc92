#include "record/report.hpp"

#include "base/shape.hpp"
#include "graph/routine.hpp"
#include "plan/launches.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace cloom::exec {
namespace {

std::vector<std::string> steps_of(const plan::Group& group, const Work& work) {
    std::vector<std::string> steps;
    std::set<std::uint64_t> seen;
    for (const int stage : group.stages) {
        if (seen.insert(work.nodes[stage]->step).second) steps.push_back(work.nodes[stage]->step_name);
    }
    return steps;
}

/// A list whose length is not known yet counts as empty.
std::uint64_t bytes_in(const graph::Format& format) {
    return static_cast<std::uint64_t>(format.shape.samples()) * size_of(format.type);
}

std::string transfers_of(const graph::Routine& routine, bool are_inputs) {
    std::vector<std::string> arrays;
    for (const graph::Array& array : routine.arrays) {
        const graph::Format& format = array.format;
        if (array.is_input != are_inputs) continue;
        arrays.push_back(format.is_counted
                             ? fmt::format("a list of {} {} a row", format.shape.width, name_of(format.type))
                             : fmt::format("{} bytes", bytes_in(format)));
    }
    return fmt::to_string(fmt::join(arrays, " and "));
}

/// The source goes with the first launch, and the reason for the split with the last.
std::vector<KernelReport> launches_of(const graph::Routine& routine, KernelReport whole) {
    const std::string source = std::exchange(whole.source, {}),
                      reason = std::exchange(whole.split_reason, {});
    std::vector<KernelReport> reports;
    for (const graph::KernelLaunch& launch : routine.launches) {
        KernelReport& report = reports.emplace_back(whole);
        if (!routine.built) report.name += ": " + launch.entry;
        report.schedule = "whole kernel " + launch.entry + whole.schedule;
        report.bytes = 0;
        for (const graph::LaunchArgument& argument : launch.arguments) {
            if (argument.kind == graph::LaunchArgument::Kind::array)
                report.bytes += bytes_in(routine.arrays[argument.subject].format);
        }
    }
    if (reports.empty()) return reports;
    reports.front().source = source;
    reports.back().split_reason = reason;
    return reports;
}

}  // namespace

std::string group_name(const plan::Group& group, const Work& work) {
    const std::vector<std::string> steps = steps_of(group, work);
    return steps.size() > 1 ? fmt::format("{}..{}", steps.front(), steps.back()) : steps.front();
}

std::vector<KernelReport> reports_on(const PlannedKernel& kernel, const Work& work,
                                     const DeviceLimits& limits) {
    const plan::Group& group = kernel.group;
    KernelReport report;
    report.steps = steps_of(group, work);
    report.name = group_name(group, work);
    report.split_reason = group.split_reason;
    report.source = kernel.code.source;
    for (const auto* values : {&group.inputs, &group.outputs}) {
        for (const int value : *values) report.bytes += bytes_in(work.graph.values[value].format);
    }
    const graph::Routine* routine = work.graph.call(group.leader()).routine.get();
    if (routine == nullptr) {
        report.schedule = fmt::format("{} {}x{}", name_of(group.schedule), group.tile_width,
                                      plan::plan_launches(group, work.graph, limits).list[0].rows);
        if (group.banded) report.schedule += ", in bands";
    } else if (routine->host) {
        report.name += ": " + routine->host_name;
        report.schedule = fmt::format("host step {}; downloads {}; uploads {}", routine->host_name,
                                      transfers_of(*routine, true), transfers_of(*routine, false));
    } else {
        if (group.banded) report.schedule = ", in bands";
        return launches_of(*routine, std::move(report));
    }
    return {report};
}

}  // namespace cloom::exec
