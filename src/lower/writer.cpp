#include "lower/writer.hpp"

#include "graph/routine.hpp"
#include "plan/schedule.hpp"
#include "primitives.hpp"

#include <algorithm>

namespace cloom::lower {

using opdef::Role;
using Kind = Binding::Kind;

namespace {

/// Where a schedule compiles a window's size in, its function unrolls up to so many taps.
constexpr int most_unrolled_taps = 128;

int taps_of(const graph::Call& call) {
    int taps = 0;
    for (const graph::Operand& operand : call.operands) taps += operand.span.x * operand.span.y;
    return taps;
}

/// Out of line, some strips run 15% slower, which is worth it only for a window that is slow to build.
bool gains_from_outlining(const plan::Group& group, const graph::Graph& graph) {
    constexpr int most_quick_taps = 25;
    return group.schedule->has_anchor || std::ranges::any_of(group.stages, [&](int stage) {
               return taps_of(graph.call(stage)) > most_quick_taps;
           });
}

}  // namespace

Writer::Writer(const plan::Group& planned, const graph::Graph& whole, const DeviceLimits& device)
    : group(planned), graph(whole), limits(device) {
    for (const int stage : group.stages) {
        const graph::Call& call = graph.call(stage);
        for (int slot = 0; slot < call.slot_count(); ++slot) {
            // A routine passes its other arrays itself.
            if (call.routine && !call.routine->fuses(slot)) continue;
            const Role role = call.slot(slot).role;
            if (graph.value_at(stage, slot) >= 0) declare_value(graph.value_at(stage, slot), role);
            if (!call.passed_at_launch(slot)) continue;
            declare({call.operands[slot].type, role == Role::size ? 2 : 1}, slot_name(stage, slot),
                    {Kind::parameter, stage, slot});
        }
    }
    declare(Type::i32, width->name, {Kind::domain_width});
    declare(Type::i32, height->name, {Kind::domain_height});
    declare(Type::i32, items->name, {Kind::items});
    declare(Type::i32, rows->name, {Kind::rows});
    if (group.checked) fault = declare(ir::global_pointer(Type::i32), "fault", {Kind::fault});
    if (group.banded) {
        slice = declare({Type::i32, 4}, "slice", {Kind::slice});
        first_row = slice.lane(0);
        end_row = slice.lane(1);
    }
    use_library("prelude.cl");
    use_library("maths.cl");
    code.define(ir::Enumerator{tile->name, group.tile_width});
}

void Writer::declare_value(int value, Role role) {
    values_.try_emplace(value, static_cast<int>(values_.size()));
    const std::string name = value_name(value);
    const bool is_input = std::ranges::count(group.inputs, value) != 0;
    if (graph.values[value].is_texture()) {
        declare(ir::named(is_input ? "read_only image2d_t" : "write_only image2d_t"), name + "_data",
                {Kind::buffer, value});
    } else if (is_input || is_output(value)) {
        const DataType bytes = ir::global_pointer(Type::u8);
        declare(is_input ? read_only(bytes) : bytes, name + "_data", {Kind::buffer, value});
        declare(Type::i32, name + "_pitch", {Kind::pitch, value});
        if (graph.values[value].holder == graph::Holder::foreign)
            declare(Type::i32, name + "_offset", {Kind::offset, value});
        if (group.banded) declare({Type::i32, 2}, name + "_band", {Kind::band, value});
    }
    if (role == Role::sampler || role == Role::table) {
        declare(Type::i32, name + "_width", {Kind::width, value});
        declare(Type::i32, name + "_height", {Kind::height, value});
    }
    if (role == Role::table) declare(Type::i32, name + "_rows", {Kind::rows_per_image, value});
}

bool Writer::is_output(int value) const {
    return std::ranges::count(group.outputs, value) != 0;
}

Expr Writer::declare(DataType type, std::string name, Binding binding) {
    const auto known = std::ranges::find_if(arguments_, [&](const Expr& each) { return each->name == name; });
    if (known != arguments_.end()) return *known;
    kernel_.bindings.push_back(binding);
    return arguments_.emplace_back(variable(std::move(type), std::move(name)));
}

Expr Writer::argument(Kind kind, int value) const {
    const auto found = std::ranges::find_if(
        kernel_.bindings, [&](const Binding& each) { return each.kind == kind && each.subject == value; });
    return arguments_.at(static_cast<std::size_t>(found - kernel_.bindings.begin()));
}

Expr Writer::sampled_texture() const {
    Expr texture;
    for (const int stage : group.sampled) {
        graph.for_inputs(stage, [&](int, int value) {
            if (graph.values[value].is_texture()) texture = argument(Kind::buffer, value);
        });
    }
    return texture;
}

std::string Writer::stage_name(int stage) const {
    return fmt::format("s{}", std::ranges::find(group.stages, stage) - group.stages.begin());
}

std::string Writer::slot_name(int stage, int slot) const {
    // Two underscores keep it apart from the operator's own names, which get one.
    return fmt::format("{}__{}", stage_name(stage), graph.call(stage).slot(slot).name);
}

Expr Writer::parameter(int stage, int slot) const {
    const graph::Call& call = graph.call(stage);
    const graph::Operand& operand = call.operands[slot];
    if (const opdef::Slot& vector = call.slot(slot); vector.role == Role::vector) {
        return vector_of(operand.type, ir::each_of(vector.lanes, [&](int lane) {
                             return parameter(stage, vector.first_lane + lane);
                         }));
    }
    const bool is_size = call.slot(slot).role == Role::size;
    const Expr passed = ir::variable({operand.type, is_size ? 2 : 1}, slot_name(stage, slot));
    const bool is_unrolled = group.schedule->takes_any_window && call.slot(slot).sets_radius &&
                             taps_of(call) <= most_unrolled_taps;
    const auto number = [&](int axis) {
        return call.passed_at_launch(slot) && !is_unrolled
                   ? passed.lane(axis)
                   : ir::constant(operand.type, axis == 0 ? operand.value.x : operand.value.y);
    };
    return is_size ? aggregate(ir::named("Size"), ir::each_of(2, number)) : number(0);
}

void Writer::use_library(std::string_view file) {
    code.define(ir::Library{std::string(core::kernel_source(file))});
}

void Writer::entry_point(const std::string& entry, Exprs parameters, ir::Function::Kind kind,
                         const ir::Builder::Body& body) {
    kernel_.entries.push_back(entry);
    code.function({{}, entry, std::move(parameters), kind}, body);
}

void Writer::kernel(const std::string& entry, const ir::Builder::Body& body) {
    using Entry = ir::Function::Kind;
    const bool is_outlined = group.serial && limits.outlines_kernels && gains_from_outlining(group, graph);
    const Entry serial = is_outlined ? Entry::outlined_kernel : Entry::serial_kernel;
    if (is_outlined && kernel_.entries.empty()) use_library("outlined.cl");
    entry_point(entry, arguments_, group.serial ? serial : Entry::kernel, [&] {
        code.let(item->name, work_item_query("get_global_id", 0));
        code.let(image->name, work_item_query("get_global_id", 1));
        for (const auto* values : {&group.inputs, &group.outputs}) {
            for (const int value : *values) {
                if (graph.values[value].holder != graph::Holder::foreign) continue;
                const Expr data = argument(Kind::buffer, value);
                code.store(data, data + argument(Kind::offset, value));
            }
        }
        body();
    });
}

void Writer::place_tile(const Expr& corner) {
    code.return_if(item >= items);
    declare_corner(corner.empty() ? corner_of(item) : corner);
}

void Writer::place_shared_tile() {
    declare_corner(corner_of(code.let("index", cast(Type::u32, item) / work_item_query("get_local_size"))));
}

Expr Writer::corner_of(const Expr& index) {
    const Expr tiles = code.let("tiles", cast(Type::u32, width - 1) / tile + 1);
    return ir::vector_of(Type::i32, {index % tiles * tile, index / tiles * rows});
}

void Writer::declare_corner(const Expr& corner) {
    const Expr place = code.let("corner", corner);
    code.let(x0->name, place.lane(0));
    code.let(y0->name, place.lane(1) + first_row);
    code.let(y1->name, min(y0 + rows * group.stack, end_row));
}

Kernel Writer::finish() {
    codegen::Source source = codegen::print(code.module());
    kernel_.source = std::move(source.text);
    kernel_.origins = std::move(source.origins);
    return std::move(kernel_);
}

void share_among_items(Writer& out, const Expr& count, const ir::Builder::LoopBody& body) {
    out.code.loop(
        "n", {work_item_query("get_local_id"), count, work_item_query("get_local_size"), ir::not_unrolled},
        body);
}

Expr work_item_query(std::string function, int axis) {
    return cast(Type::i32, call(ir::named("size_t"), std::move(function), {axis}));
}

}  // namespace cloom::lower
