#pragma once

#include "codegen/print.hpp"
#include "plan/plan.hpp"

#include <string>
#include <vector>

namespace cloom::lower {

/// Where one argument of a kernel comes from.
struct Binding {
    enum class Kind {
        // Of the value `subject`:
        buffer,
        offset,
        pitch,
        width,
        height,
        rows_per_image,  ///< 0 for a table that all images of a batch share
        band,  ///< the first row that the buffer holds, counted over the batch, and how many it holds
        // Of `slot` in the stage `subject`:
        parameter,
        radius,
        extent,  ///< of a window: its columns and rows before the position, and all of them
        // Of the launch:
        domain_width,
        domain_height,
        items,
        rows,
        partials,  ///< partial results kept for each image
        folded,
        scratch,
        zeros,  ///< what the kernel must leave as zeros, too
        one,
        fault,
        slice,  ///< its first and last row, and the work-item that a reduction has come to
    };
    Kind kind = Kind::buffer;
    int subject = 0;
    int slot = 0;
};

/// What a checked kernel writes about its first bad read. It starts as zeros.
struct Fault {
    /// One more than the slot that was read, or than the result that is not what `is=` says.
    std::int32_t slot;
    /// The offset, the index or the position, which has `axes` numbers.
    std::int32_t axes, x, y;
};

using codegen::Origin;

/// The program for one group. All its entry points take the same arguments.
struct Kernel {
    std::string source;
    std::vector<std::string> entries;
    std::vector<Binding> bindings;
    std::vector<Origin> origins;
};

/// The source depends on the group's stages alone, not on where in a graph they stand.
Kernel lower_group(const plan::Group& group, const graph::Graph& graph, const DeviceLimits& limits);

}  // namespace cloom::lower
