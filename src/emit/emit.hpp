#pragma once

#include "plan/plan.hpp"

#include <string>
#include <vector>

namespace cloom::emit {

/// Where one argument of a kernel comes from.
struct Binding {
    enum class Kind {
        // Of the value `subject`:
        buffer,
        pitch,
        width,
        height,
        rows_per_image,  ///< 0 for a table that all images of a batch share
        // Of `slot` in the stage `subject`:
        parameter,
        radius,
        // Of the launch:
        domain_width,
        domain_height,
        items,
        rows,
        partials,  ///< partial results kept for each image
        scratch,
        one,
    };
    Kind kind = Kind::buffer;
    int subject = 0;
    int slot = 0;
};

/// The program for one group. All its entry points take the same arguments.
struct Kernel {
    std::string source;
    std::vector<std::string> entries;
    std::vector<Binding> bindings;
};

/// The source depends on the group's stages alone, not on where in a graph they stand.
Kernel emit_kernel(const plan::Group& group, const graph::Graph& graph, const DeviceLimits& limits);

}  // namespace cloom::emit
