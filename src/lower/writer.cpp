#include "lower/writer.hpp"

#include "base/samples.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::emit {

using opdef::Role;
using Kind = Binding::Kind;

Writer::Writer(const plan::Group& planned, const graph::Graph& whole, const DeviceLimits& device)
    : group(planned), graph(whole), limits(device) {
    for (const int stage : group.stages) {
        const graph::Call& call = graph.call(stage);
        for (int slot = 0; slot < call.slot_count(); ++slot) {
            const Role role = call.slot(slot).role;
            if (graph.value_at(stage, slot) >= 0) declare_value(graph.value_at(stage, slot), role);
            if (!call.passed_at_launch(slot)) continue;
            declare(vector_type(call.operands[slot].type, role == Role::size ? 2 : 1), slot_name(stage, slot),
                    {Kind::parameter, stage, slot});
        }
    }
    declare("int", "width", {Kind::domain_width});
    declare("int", "height", {Kind::domain_height});
    declare("int", "items", {Kind::items});
    declare("int", "rows", {Kind::rows});
    if (group.checked) declare("global int*", "fault", {Kind::fault});
    if (group.banded) declare("int4", "slice", {Kind::slice});
}

void Writer::declare_value(int value, Role role) {
    values_.try_emplace(value, static_cast<int>(values_.size()));
    const std::string name = value_name(value);
    const bool is_input = std::ranges::count(group.inputs, value) != 0;
    if (graph.values[value].is_texture()) {
        declare(is_input ? "read_only image2d_t" : "write_only image2d_t", name + "_data",
                {Kind::buffer, value});
    } else if (is_input || std::ranges::count(group.outputs, value) != 0) {
        declare(is_input ? "const global uchar*" : "global uchar*", name + "_data", {Kind::buffer, value});
        declare("int", name + "_pitch", {Kind::pitch, value});
        if (graph.values[value].holder == graph::Holder::foreign)
            declare("int", name + "_offset", {Kind::offset, value});
        if (group.banded) declare("int2", name + "_band", {Kind::band, value});
    }
    if (role == Role::sampler || role == Role::table) {
        declare("int", name + "_width", {Kind::width, value});
        declare("int", name + "_height", {Kind::height, value});
    }
    if (role == Role::table) declare("int", name + "_rows", {Kind::rows_per_image, value});
}

void Writer::declare(std::string type, std::string name, Binding binding) {
    if (std::ranges::count(arguments_, name, &Argument::name) != 0) return;
    arguments_.push_back({std::move(type), std::move(name)});
    kernel_.bindings.push_back(binding);
}

std::string Writer::sampled_texture() const {
    std::string name;
    for (const int stage : group.sampled) {
        graph.for_inputs(stage, [&](int, int value) {
            if (graph.values[value].is_texture()) name = value_name(value) + "_data";
        });
    }
    return name;
}

std::string Writer::stage_name(int stage) const {
    return fmt::format("s{}", std::ranges::find(group.stages, stage) - group.stages.begin());
}

std::string Writer::slot_name(int stage, int slot) const {
    // Two underscores keep it apart from the operator's own names, which get one.
    return fmt::format("{}__{}", stage_name(stage), graph.call(stage).slot(slot).name);
}

std::string Writer::parameter(int stage, int slot) const {
    const graph::Call& call = graph.call(stage);
    const graph::Operand& operand = call.operands[slot];
    const bool is_size = call.slot(slot).role == Role::size;
    if (call.passed_at_launch(slot)) {
        return is_size ? fmt::format("(Size){{{0}.x, {0}.y}}", slot_name(stage, slot))
                       : slot_name(stage, slot);
    }
    if (!is_size) return literal(operand.type, operand.value.x);
    return fmt::format("(Size){{{}, {}}}", literal(Type::i32, operand.value.x),
                       literal(Type::i32, operand.value.y));
}

std::string Writer::border_function(int stage) const {
    const graph::Call& call = graph.call(stage);
    return "border_" + call.slot(call.op->border).choices.at(static_cast<std::size_t>(call.border()));
}

std::string Writer::outside_sample(int stage) const {
    const graph::Call& call = graph.call(stage);
    return call.border() == Border::constant ? parameter(stage, call.op->border + 1) : "0";
}

void Writer::quote(int stage, std::size_t offset, std::string_view text) {
    kernel_.origins.push_back({code.text().size(), text.size(), graph.call(stage).op, offset});
    code.verbatim(text);
}

void Writer::open_kernel(const std::string& entry) {
    kernel_.entries.push_back(entry);
    code.blank();
    if (group.serial) code.line("__attribute__((reqd_work_group_size(1, 1, 1)))");
    code.line("kernel void {}(", entry);
    for (const Argument& argument : arguments_) {
        code.line("    {}{} {}{}", argument.type, argument.type.ends_with('*') ? " restrict" : "",
                  argument.name, &argument == &arguments_.back() ? ")" : ",");
    }
    code.open("");
    code.line("const int item = get_global_id(0), image = get_global_id(1);");
    for (const auto* values : {&group.inputs, &group.outputs}) {
        for (const int value : *values) {
            if (graph.values[value].holder == graph::Holder::foreign)
                code.line("{0}_data += {0}_offset;", value_name(value));
        }
    }
}

void Writer::write_tile(std::string_view corner) {
    code.line("if (item >= items) return;");
    if (corner.empty()) code.line("const uint tiles = (uint)(width - 1) / TILE + 1;");
    code.line("const int2 corner = {};",
              corner.empty() ? "(int2)(item % tiles * TILE, item / tiles * rows)" : corner);
    code.line("const int x0 = corner.x, y0 = corner.y{}, y1 = min(y0 + rows{}, {});",
              group.banded ? " + slice.x" : "", group.stack > 1 ? fmt::format(" * {}", group.stack) : "",
              group.banded ? "slice.y" : "height");
}

Kernel Writer::finish() {
    kernel_.source = code.text();
    return std::move(kernel_);
}

std::string literal(Type type, double value) {
    value = narrow_to(type, value);
    const std::string_view name = opdef::c_name(type);
    if (std::isnan(value)) return fmt::format("({})NAN", name);
    if (std::isinf(value)) return fmt::format("({}){}INFINITY", name, value < 0 ? "-" : "");
    if (type == Type::f64) {
        // Constants with a point are floats in these kernels.
        std::int64_t bits = 0;
        store_sample(type, value, &bits);
        return fmt::format("as_double({:#x}ul)", static_cast<std::uint64_t>(bits));
    }
    if (is_float(type)) {
        const std::string digits = fmt::format("{}", static_cast<float>(value));
        return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
    }
    const auto whole = static_cast<std::int64_t>(value);
    if (size_of(type) >= 4 && whole < 0 && value == lowest_of(type))
        return type == Type::i32 ? "INT_MIN" : "LONG_MIN";
    return type == Type::i32 ? fmt::format("{}", whole)
                             : fmt::format("({}){}{}", name, whole, type == Type::u32 ? "u" : "");
}

std::string initializer(Type type, double value) {
    if (type != Type::f64 || !std::isfinite(value)) return literal(type, value);
    // Three floats add up to any double, and the powers of two that scale them are exact too.
    int exponent = 0;
    double rest = std::frexp(value, &exponent);
    std::string sum;
    for (int part = 0; part < 3; ++part) {
        sum += fmt::format("{}(double){}", part > 0 ? " + " : "", literal(Type::f32, rest));
        rest -= narrow_to(Type::f32, rest);
    }
    sum = fmt::format("({})", sum);
    for (int step = 0; exponent != 0; exponent -= step) {
        step = std::clamp(exponent, -100, 100);
        sum += fmt::format(" * 0x1p{}f", step);
    }
    return sum;
}

std::string vector_type(Type type, int lanes) {
    return lanes == 1 ? std::string(opdef::c_name(type)) : fmt::format("{}{}", opdef::c_name(type), lanes);
}

}  // namespace cloom::emit
