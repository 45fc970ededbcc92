#include "graph/routine.hpp"

#include "base/lru.hpp"

#include <algorithm>

namespace cloom::graph {

std::vector<const KernelLaunch*> Routine::entries() const {
    std::vector<const KernelLaunch*> firsts;
    for (const KernelLaunch& launch : launches) {
        if (std::ranges::count(firsts, launch.entry, &KernelLaunch::entry) == 0) firsts.push_back(&launch);
    }
    return firsts;
}

bool Routine::fuses(int slot) const {
    return std::ranges::find(arrays, slot, &Array::slot)->fuses;
}

bool Routine::fuses_any() const {
    return std::ranges::any_of(arrays, &Array::fuses);
}

Call call_of(Routine routine, std::span<const int> results) {
    const auto op = std::make_shared<opdef::Definition>();
    Call call;
    const auto add_slot = [&](Array& array, opdef::Role role) {
        array.slot = call.slot_count();
        op->slots.push_back({.name = std::to_string(array.slot), .role = role});
        Operand& operand = call.operands.emplace_back();
        operand.type = array.format.type;
        operand.channels = array.format.shape.channels;
        operand.format = array.format;
    };
    // Like a table, an input must be whole before it is read. Like a sampler, one that fuses is computed
    // wherever it is read.
    for (Array& array : routine.arrays) {
        if (!array.is_input) continue;
        add_slot(array, array.fuses ? opdef::Role::sampler : opdef::Role::table);
        if (array.fuses && array.format.shape.batch < routine.batch) call.shares_source = true;
    }
    op->argument_count = op->slots.size();
    for (const int result : results) {
        op->results.push_back(call.slot_count());
        add_slot(routine.arrays[result], opdef::Role::result);
    }
    op->forms.push_back({std::vector(op->slots.size(), 1)});
    call.op = op;
    call.domain = routine.arrays[results.front()].format.shape;
    routine.room.resize(routine.arrays.size());
    call.routine = std::make_shared<const Routine>(std::move(routine));
    return call;
}

void append_program(std::string& key, const Routine& routine) {
    append_bytes(key, routine.batch > 1, routine.row_blocks.has_value(), routine.loads_once,
                 routine.loads_rows, routine.run, routine.sources.size(), routine.arrays.size(),
                 routine.launches.size());
    for (const std::string_view source : routine.sources)
        append_bytes(key, reinterpret_cast<std::uintptr_t>(source.data()));
    append_items(key, routine.defines);
    for (const Array& array : routine.arrays) append_bytes(key, array.slot, array.is_input, array.fuses);
    for (const KernelLaunch& launch : routine.launches) {
        append_items(key, launch.entry);
        append_bytes(key, launch.grid.group == 1);
        for (const LaunchArgument& argument : launch.arguments)
            append_bytes(key, argument.kind,
                         argument.kind == LaunchArgument::Kind::array ? argument.subject : 0);
    }
}

}  // namespace cloom::graph
