#include "lower/writer.hpp"
#include "plan/schedule.hpp"

namespace cloom::lower {

Kernel lower_group(const plan::Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    Writer out(group, graph, limits);
    group.schedule->lower(out);
    return out.finish();
}

}  // namespace cloom::lower
