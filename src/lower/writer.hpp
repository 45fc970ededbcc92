#pragma once

#include "ir/builder.hpp"
#include "lower/kernel.hpp"

#include <map>

namespace cloom::lower {

using ir::DataType;
using ir::Expr;
using ir::Exprs;

/// What every schedule shares while it lowers a group: the module being built, its names and its arguments.
class Writer {
public:
    Writer(const plan::Group& planned, const graph::Graph& whole, const DeviceLimits& device);

    /// "v0", "v1", ... and "s0", "s1", ... in the group's own order.
    std::string value_name(int value) const { return fmt::format("v{}", values_.at(value)); }
    std::string stage_name(int stage) const;
    /// The prefix of all that belongs to one slot of a stage, such as "s2__src".
    std::string slot_name(int stage, int slot) const;

    Type type_of(int value) const { return graph.values[value].format.type; }
    int channels_of(int value) const { return group.flat ? 1 : graph.values[value].format.shape.channels; }
    bool is_output(int value) const;

    /// Adds an argument to the kernel, unless it has one of this name.
    Expr declare(DataType type, std::string name, Binding binding);
    const Exprs& arguments() const { return arguments_; }
    /// The argument of this kind that belongs to a value, such as its pitch.
    Expr argument(Binding::Kind kind, int value) const;
    /// A number that the stage takes, as an argument or as a constant.
    Expr parameter(int stage, int slot) const;
    /// The OpenCL image that the anchor samples; empty if there is none. No structure may hold one, so it
    /// goes before the sampler as an argument of its own.
    Expr sampled_texture() const;

    /// Makes the definitions in a `.cl` file of src/lower available to all that follows.
    void use_library(std::string_view file);

    void entry_point(const std::string& entry, Exprs parameters, ir::Function::Kind kind,
                     const ir::Builder::Body& body);
    /// Defines an entry point that takes `arguments()`, in which `item` and `image` say which work-item runs.
    void kernel(const std::string& entry, const ir::Builder::Body& body);
    /// Defines `x0`, `y0` and `y1` for the work-item's tile. Tiles go row by row, unless `corner` says.
    void place_tile(const Expr& corner = {});

    /// The same for a tile that the whole work-group computes. It may lie below the last row.
    void place_shared_tile();

    Kernel finish();

    const plan::Group& group;
    const graph::Graph& graph;
    const DeviceLimits& limits;
    ir::Builder code;

    /// The size of the domain, the work-items with work in each image, and the rows in a tile.
    const Expr width = ir::int_variable("width"), height = ir::int_variable("height"),
               items = ir::int_variable("items"), rows = ir::int_variable("rows");
    const Expr item = ir::int_variable("item"), image = ir::int_variable("image");
    /// The tile's width, its first column and row, and the row after its last.
    const Expr tile = ir::int_variable("TILE"), x0 = ir::int_variable("x0"), y0 = ir::int_variable("y0"),
               y1 = ir::int_variable("y1");
    /// The rows to compute: those of the slice if the group is banded, and else all.
    Expr first_row = 0, end_row = height;
    /// The arguments of a group that is banded, and of one that is checked. They are empty in others.
    Expr slice, fault;

private:
    void declare_value(int value, opdef::Role role);
    Expr corner_of(const Expr& index);
    void declare_corner(const Expr& corner);

    std::map<int, int> values_;
    Exprs arguments_;
    Kernel kernel_;
};

/// A call of one of OpenCL's functions that give an id or a size, such as `get_local_id`.
Expr work_item_query(std::string function, int axis = 0);

/// A loop from 0 to `count` whose turns the work-items of a work-group share.
void share_among_items(Writer& out, const Expr& count, const ir::Builder::LoopBody& body);

}  // namespace cloom::lower
