#include "lower/operators/operators.hpp"

#include "base/samples.hpp"
#include "base/text.hpp"
#include "lower/operators/conversions.hpp"
#include "lower/operators/warnings.hpp"

#include <algorithm>
#include <set>

namespace cloom::lower {
namespace {

using opdef::Role;
using Macros = std::map<std::string, std::variant<Expr, DataType>>;

/// A stretch of a built-in's source, with the texture in each call that takes its sampler first.
std::string passing_texture(std::string text, const opdef::Definition& op) {
    const std::string& sampler = std::ranges::find(op.slots, Role::sampler, &opdef::Slot::role)->name;
    for (std::size_t at = text.size();
         (at = text.rfind(fmt::format("({},", sampler), at)) != std::string::npos;)
        text.insert(at + 1, texture_parameter()->name + ", ");
    return text;
}

/// What stands in a signature for `Window`, `Sampler` or `Table`.
std::string reader_declaration(const Writer& out, int stage, const opdef::Edit& edit) {
    std::string type = reader_type(out, stage, edit.slot, edit.lanes).name;
    if (out.graph.call(stage).slot(edit.slot).role != Role::sampler || out.sampled_texture().empty())
        return type;
    const Expr texture = texture_parameter();
    return fmt::format("{} {}, {}", texture->type.name, texture->name, type);
}

void add_type(Macros& macros, const std::string& name, Type type) {
    for (int lanes = 1; lanes <= 4; ++lanes)
        macros[lanes == 1 ? name : name + std::to_string(lanes)] = DataType(type, lanes);
}

/// Every name that the operator format gives a meaning to.
Macros macros_for(const Writer& out, int stage) {
    const graph::Call& call = out.graph.call(stage);
    const opdef::Definition& op = *call.op;
    Macros macros;
    macros["narrow"] = ir::variable({}, narrow_function(call));
    macros["WHITE"] = ir::constant(call.variables.front(), white_of(call.variables.front()));
    for (const Type type : all_types) {
        if (type != Type::boolean) macros[std::string(name_of(type))] = DataType(type);
    }
    for (std::size_t i = 0; i < op.variables.size(); ++i) {
        const std::string& name = op.variables[i].name;
        const Type type = call.variables[i];
        add_type(macros, name, type);
        macros[name + "_IS_FLOAT"] = Expr(is_float(type) ? 1 : 0);
        macros[name + "_BITS"] = Expr(static_cast<int>(8 * size_of(type)));
        macros[name + "_MIN"] = ir::constant(type, lowest_of(type));
        macros[name + "_MAX"] = is_float(type) ? ir::constant(type, highest_of(type)) : greatest_of(type);
    }
    add_type(macros, "Wide", call.resolve({.kind = opdef::TypeName::Kind::wide}));
    add_type(macros, "Real", call.resolve({.kind = opdef::TypeName::Kind::real}));
    add_type(macros, "Fine", call.fine);
    for (int slot = 0; slot < call.slot_count(); ++slot) {
        const opdef::Slot& parameter = call.slot(slot);
        if (parameter.role != Role::choice || slot == op.border) continue;
        if (parameter.enum_name != "int") macros[parameter.enum_name] = DataType(Type::i32);
        for (std::size_t i = 0; i < parameter.choices.size(); ++i)
            macros[upper_case(parameter.name + "_" + parameter.choices[i])] = Expr(static_cast<int>(i));
    }
    // In a helper, `Window` is the type of the operator's first window.
    for (const opdef::Edit& edit : op.edits) {
        if (edit.slot >= 0)
            macros.try_emplace(op.source.substr(edit.offset, edit.length),
                               ir::named(reader_declaration(out, stage, edit)));
    }
    return macros;
}

struct Replacement {
    std::size_t offset;
    std::size_t length;
    std::string text;
};

/// All that changes in the stage's source, from its start to its end.
std::vector<Replacement> replacements_for(const Writer& out, int stage) {
    const graph::Call& call = out.graph.call(stage);
    std::vector<Replacement> all;
    for (const opdef::Suspect& suspect : call.op->suspects) {
        const std::string function = warning_function(call, suspect.kind);
        if (function.empty()) continue;
        if (is_word_part(call.op->source[suspect.offset - 1])) all.push_back({suspect.offset, 0, " "});
        all.push_back({suspect.offset, 0, function + "("});
        all.push_back({suspect.offset + suspect.length, 0, ")"});
    }
    for (const opdef::Edit& edit : call.op->edits) {
        all.push_back({edit.offset, edit.length,
                       edit.slot >= 0
                           ? reader_declaration(out, stage, edit)
                           : out.stage_name(stage) + "_" + call.op->source.substr(edit.offset, edit.length)});
    }
    std::ranges::stable_sort(all, {}, &Replacement::offset);
    return all;
}

void define_source(Writer& out, int stage) {
    const opdef::Definition& op = *out.graph.call(stage).op;
    ir::OperatorSource source{out.graph.call(stage).op,
                              fmt::format("{}: {}", out.stage_name(stage), op.name)};
    for (const auto& [name, meaning] : macros_for(out, stage)) {
        if (op.mentions(name)) source.macros.push_back({name, meaning});
    }
    const bool has_texture = stage == out.group.anchor && !out.sampled_texture().empty();
    std::size_t done = 0;
    const auto copy_until = [&](std::size_t end) {
        const std::string part = op.source.substr(done, end - done);
        source.pieces.push_back({has_texture ? passing_texture(part, op) : part, done});
    };
    for (const auto& [offset, length, text] : replacements_for(out, stage)) {
        copy_until(offset);
        source.pieces.push_back({text, offset});
        done = offset + length;
    }
    copy_until(op.source.size());
    out.code.define(std::move(source));
}

void define_readers(Writer& out, int stage, const OperatorOptions& options) {
    const graph::Call& call = out.graph.call(stage);
    std::map<int, std::set<int>> lanes_by_slot;
    for (const opdef::Edit& edit : call.op->edits) {
        if (edit.slot >= 0) lanes_by_slot[edit.slot].insert(edit.lanes);
    }
    for (const auto& [slot, all_lanes] : lanes_by_slot) {
        if (call.slot(slot).role == Role::table) {
            define_table(out, stage, slot);
            continue;
        }
        const Reader reader = options.reader_for(stage, slot);
        for (const int lanes : all_lanes) define_reader(out, stage, slot, lanes, reader);
    }
}

}  // namespace

void define_operators(Writer& out, const OperatorOptions& options) {
    define_conversions(out);
    define_warning_functions(out);
    out.code.define(ir::Enumerator{"RUNS_IN_LANES", options.runs_in_lanes ? 1 : 0});
    // A CPU's vectors hold more samples of a narrow type, and a GPU's registers have 32 bits.
    out.code.define(ir::Macro{"GAINS_FROM_NARROW_TYPES", Expr(out.limits.is_cpu ? 1 : 0)});
    for (const int stage : out.group.stages) {
        const bool is_anchor = stage == out.group.anchor || out.graph.call(stage).slide != graph::Slide::none;
        if (is_anchor && !options.with_anchor) continue;
        define_readers(out, stage, options);
        define_source(out, stage);
    }
}

}  // namespace cloom::lower
