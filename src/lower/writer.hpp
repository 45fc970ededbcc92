#pragma once

#include "lower/code.hpp"
#include "lower/emit.hpp"

#include <map>

namespace cloom::emit {

/// What every schedule shares while it writes a kernel: the text, the names and the arguments.
class Writer {
public:
    struct Argument {
        std::string type;
        std::string name;
    };

    Writer(const plan::Group& planned, const graph::Graph& whole, const DeviceLimits& device);

    /// "v0", "v1", ... and "s0", "s1", ... in the group's own order.
    std::string value_name(int value) const { return fmt::format("v{}", values_.at(value)); }
    std::string stage_name(int stage) const;
    /// The prefix of all that belongs to one slot of a stage, such as "s2_src".
    std::string slot_name(int stage, int slot) const;

    /// The OpenCL image that the anchor samples; empty if there is none. No structure may hold one, so it
    /// goes before the sampler as an argument of its own.
    std::string sampled_texture() const;

    Type type_of(int value) const { return graph.values[value].format.type; }
    int channels_of(int value) const { return group.flat ? 1 : graph.values[value].format.shape.channels; }
    /// The C type in which the kernel holds the value's samples.
    std::string_view c_type(int value) const { return opdef::c_name(type_of(value)); }

    /// A number that the stage takes, as an argument's name or as a literal.
    std::string parameter(int stage, int slot) const;
    /// The function that maps a coordinate for the stage, and the sample outside a constant border.
    std::string border_function(int stage) const;
    std::string outside_sample(int stage) const;

    /// Adds an argument, unless there is one of this name.
    void declare(std::string type, std::string name, Binding binding);
    const std::vector<Argument>& arguments() const { return arguments_; }

    /// Adds text that stands for the stage's source from `offset` on.
    void quote(int stage, std::size_t offset, std::string_view text);

    void open_kernel(const std::string& entry);
    /// Defines the corners `x0`, `y0` and `y1` of the work-item's tile. Tiles go row by row, unless `corner`
    /// says.
    void write_tile(std::string_view corner = "");

    Kernel finish();

    const plan::Group& group;
    const graph::Graph& graph;
    const DeviceLimits& limits;
    Code code;

private:
    void declare_value(int value, opdef::Role role);

    std::map<int, int> values_;
    std::vector<Argument> arguments_;
    Kernel kernel_;
};

/// A constant of exactly this type and value.
std::string literal(Type type, double value);

/// The same, in the form that initializes a `constant` array.
std::string initializer(Type type, double value);

/// `uchar`, `uchar3`, ...
std::string vector_type(Type type, int lanes);

/// The text of a file of fixed OpenCL C in this folder.
std::string_view fixed_source(std::string_view name);

}  // namespace cloom::emit
