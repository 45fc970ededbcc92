#include "lower/routine.hpp"

#include "lower/writer.hpp"

#include <algorithm>

namespace cloom::emit {

std::vector<const graph::KernelLaunch*> entries_of(const graph::Routine& routine) {
    std::vector<const graph::KernelLaunch*> entries;
    for (const graph::KernelLaunch& launch : routine.launches) {
        if (std::ranges::count(entries, launch.entry, &graph::KernelLaunch::entry) == 0)
            entries.push_back(&launch);
    }
    return entries;
}

Kernel lower_routine(const plan::Group& group, const graph::Graph& graph) {
    using K = graph::LaunchArgument::Kind;
    const graph::Routine& routine = *graph.call(group.anchor).routine;
    Kernel kernel;
    if (routine.built || routine.launches.empty()) return kernel;
    std::string& text = kernel.source;
    text = routine.defines + (group.checked ? "#define CHECKED\n" : "");
    text += fixed_source("routine.cl");
    for (const std::string_view source : routine.sources) text += source;
    for (const graph::KernelLaunch* launch : entries_of(routine)) {
        std::string head, call;
        int i = 0;
        for (const graph::LaunchArgument& argument : launch->arguments) {
            if (argument.kind == K::array) {
                head += fmt::format("global uchar* restrict a{0}, int4 l{0}, ", i);
                std::string extent = fmt::format("extent_of(l{}, counts, image)", i);
                if (group.checked) {
                    head += fmt::format("int b{}, ", i);
                    extent = fmt::format("watched({}, b{}, {}, fault)", extent, i, i);
                }
                call += fmt::format(", (global void*)(a{0} + image * l{0}.z), {1}", i, extent);
            } else {
                head += fmt::format("{} a{}, ",
                                    argument.kind == K::local     ? "local float4*"
                                    : argument.kind == K::integer ? "int"
                                    : argument.kind == K::real    ? "float"
                                                                  : "int2",
                                    i);
                call += fmt::format(", {}a{}", argument.kind == K::local ? "(local void*)" : "", i);
            }
            ++i;
        }
        kernel.entries.push_back("run_" + launch->entry);
        text += fmt::format(
            "kernel void {}({}global int* counts{}) {{\nconst int image = get_global_id(2);\n{}({});\n}}\n",
            kernel.entries.back(), head, group.checked ? ", global int* fault" : "", launch->entry,
            call.substr(2));
    }
    return kernel;
}

}  // namespace cloom::emit
