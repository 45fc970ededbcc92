#include "record/report.hpp"

#include "plan/launches.hpp"

#include <fmt/format.h>

#include <set>

namespace cloom::exec {

KernelReport report_on(const PlannedKernel& kernel, const Work& work, const DeviceLimits& limits) {
    const plan::Group& group = kernel.group;
    KernelReport report;
    std::set<std::uint64_t> seen;
    for (const int stage : group.stages) {
        if (seen.insert(work.nodes[stage]->step).second) report.steps.push_back(work.nodes[stage]->step_name);
    }
    report.name = report.steps.size() > 1 ? fmt::format("{}..{}", report.steps.front(), report.steps.back())
                                          : report.steps.front();
    report.schedule = fmt::format("{} {}x{}", name_of(group.schedule), group.tile_width,
                                  plan::plan_launches(group, work.graph, limits).list[0].rows);
    if (group.banded) report.schedule += ", in bands";
    report.split_reason = group.split_reason;
    report.source = kernel.code.source;
    for (const auto* values : {&group.inputs, &group.outputs}) {
        for (const int value : *values) {
            const graph::Format& format = work.graph.values[value].format;
            report.bytes += static_cast<std::uint64_t>(format.shape.samples()) * size_of(format.type);
        }
    }
    return report;
}

}  // namespace cloom::exec
