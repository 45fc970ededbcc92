#include "record/node.hpp"

namespace cloom::exec {

std::shared_ptr<Node> pending_node(runtime::Context& context, std::shared_ptr<const graph::Call> call,
                                   std::vector<Image> inputs, std::uint64_t step,
                                   std::string_view step_name) {
    auto node = std::make_shared<Node>();
    node->context = &context;
    node->pending = true;
    node->inputs = std::move(inputs);
    node->step = step;
    node->step_name = step_name;
    node->results.reserve(call->op->results.size());
    for (const int slot : call->op->results) {
        const graph::Format& format = call->operands[slot].format;
        node->results.push_back({format, {}, format.is_counted ? std::make_unique<ListLengths>() : nullptr});
    }
    node->call = std::move(call);
    return node;
}

}  // namespace cloom::exec
