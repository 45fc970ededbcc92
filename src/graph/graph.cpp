#include "graph/graph.hpp"

#include "base/lru.hpp"
#include "base/shape.hpp"

namespace cloom::graph {
namespace {

void append_operand(std::string& key, const Call& call, int slot) {
    const Operand& operand = call.operands[slot];
    const opdef::Role role = call.slot(slot).role;
    if (role == opdef::Role::window && call.small_windows) append_bytes(key, operand.before, operand.span);
    if (role == opdef::Role::window &&
        (call.slide != Slide::none || call.slot(slot).combines == opdef::Combination::median))
        append_bytes(key, call.slide, std::max(operand.span.x, operand.span.y) >= long_slide);
    if (role == opdef::Role::result) append_bytes(key, operand.channels);
    if (role == opdef::Role::choice || (opdef::is_numeric(role) && !call.passed_at_launch(slot))) {
        append_bytes(key, operand.value.x, operand.value.y);
    }
    if (role != opdef::Role::table) return;
    append_bytes(key, operand.constants.size(), operand.format.shape.height == 1);
    if (!operand.constants.empty()) append_bytes(key, operand.format.shape.height);
    for (const double number : operand.constants) append_bytes(key, number);
}

}  // namespace

void append_call(std::string& key, const Call& call) {
    append_bytes(key, call.op->id, call.form, call.small_windows, call.planar, call.repeats,
                 call.shares_source);
    for (const Type type : call.variables) append_bytes(key, type);
    for (int slot = 0; slot < call.slot_count(); ++slot) append_operand(key, call, slot);
}

void append_windows(std::string& key, const Call& call) {
    for (int slot = 0; slot < call.slot_count(); ++slot) {
        const Operand& operand = call.operands[slot];
        if (call.slot(slot).role == opdef::Role::window) append_bytes(key, operand.before, operand.span);
        if (call.slot(slot).sets_radius) append_bytes(key, operand.value.x, operand.value.y);
    }
}

void append_topology(std::string& key, const Graph& graph) {
    append_bytes(key, graph.values.size());
    for (const Value& value : graph.values) {
        append_bytes(key, value.format.type, value.format.shape.channels, value.wanted, value.aligned,
                     value.holder);
    }
    for (int stage = 0; stage < graph.stage_count(); ++stage) {
        const Call& call = graph.call(stage);
        int first_of_its_size = 0;
        while (!same_extent(graph.call(first_of_its_size).domain, call.domain)) ++first_of_its_size;
        append_bytes(key, first_of_its_size);
        append_call(key, call);
        for (int slot = 0; slot < call.slot_count(); ++slot) append_bytes(key, graph.value_at(stage, slot));
    }
}

}  // namespace cloom::graph
