#include "lower/conversions.hpp"
#include "lower/schedules.hpp"

#include <algorithm>

namespace cloom::emit {

Kernel emit_kernel(const plan::Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    Writer out(group, graph, limits);
    // A driver that puts lines of its own first then counts as one that does not.
    out.code.line("#line 2");
    out.code.verbatim(fixed_source("prelude.cl"));
    if (group.checked) out.code.verbatim(fixed_source("check.cl"));
    out.code.blank();
    if (std::ranges::any_of(group.inputs, [&](int value) { return graph.values[value].is_texture(); }))
        out.code.line(
            "constant sampler_t nearest_texel = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | "
            "CLK_FILTER_NEAREST;");
    write_conversions(out);
    out.code.line("enum {{ TILE = {} }};", group.tile_width);
    switch (group.schedule) {
        case plan::Schedule::patch: write_patch(out); break;
        case plan::Schedule::strip: write_strip(out); break;
        case plan::Schedule::gather: write_gather(out); break;
        case plan::Schedule::reduce: write_reduce(out); break;
        case plan::Schedule::slide: write_slide(out); break;
        case plan::Schedule::routine: break;
    }
    return out.finish();
}

}  // namespace cloom::emit
