// Goes on from the header to the kernel's text, which takes no device.
#include "graph/bind.hpp"
#include "lower/kernel.hpp"

namespace {

using namespace cloom;

/// Arguments that the operator is likely to take.
std::vector<graph::Given> arguments_for(const opdef::Definition& op) {
    std::vector<graph::Given> given(op.argument_count);
    for (std::size_t i = 0; i < given.size(); ++i) {
        const opdef::Slot& slot = op.slots[i];
        const Type type = slot.type.kind == opdef::TypeName::Kind::fixed
                              ? slot.type.fixed
                              : op.variables[slot.type.variable].allowed.front();
        if (opdef::is_image(slot.role) || slot.role == opdef::Role::table)
            given[i] = graph::Format{type, {9, 7, op.forms.front().lanes[i]}};
        if (slot.fallback.kind != opdef::Default::Kind::none) continue;
        if (opdef::is_numeric(slot.role) || slot.role == opdef::Role::vector) given[i] = 3.0;
        if (!slot.choices.empty()) given[i] = std::string_view(slot.choices.front());
    }
    return given;
}

void lower_kernels(const graph::Call& call) {
    graph::Graph graph;
    graph.stages.push_back({&call, 0});
    for (int slot = 0; slot < call.slot_count(); ++slot) {
        const bool is_result = call.slot(slot).role == opdef::Role::result;
        graph.links.push_back(is_result || call.takes_image(slot) ? static_cast<int>(graph.values.size())
                                                                  : -1);
        if (graph.links.back() >= 0)
            graph.values.push_back({call.operands[slot].format, is_result ? 0 : -1, is_result});
    }
    for (const plan::Options options :
         {plan::Options{}, {.serial = true}, {.check = true}, {.banded = true}}) {
        for (const plan::Group& group : plan::make_plan(graph, {}, options))
            lower::lower_group(group, graph, {});
    }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
    const auto op =
        std::make_shared<const opdef::Definition>(opdef::parse_definition("fuzzed", {data, size}));
    lower_kernels(graph::bind(op, arguments_for(*op), true));
    return 0;
} catch (const UsageError&) {
    return 0;
}
