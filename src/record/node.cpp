#include "record/node.hpp"

#include "record/engine.hpp"

namespace cloom::exec {
namespace {

class ResultOwner {
public:
    ResultOwner(std::shared_ptr<Node> node, Result& result)
        : node_(std::move(node)), result_(result), engine_(Engine::of(*node_->context)) {}
    ResultOwner(const ResultOwner&) = delete;
    ResultOwner& operator=(const ResultOwner&) = delete;
    ~ResultOwner() {
        // In a forked child, another thread may have held the engine's lock.
        if (node_.use_count() > 1 && runtime::driver_is_alive()) engine_.release(result_);
    }

private:
    std::shared_ptr<Node> node_;
    Result& result_;
    Engine& engine_;
};

}  // namespace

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
        Result& result = node->results.emplace_back(call->operands[slot].format);
        if (result.format.is_counted) result.list = std::make_unique<ListLengths>();
    }
    node->call = std::move(call);
    return node;
}

void hand_out(std::shared_ptr<Node> node, std::vector<Image>& images) {
    if (node->results.size() == 1 && !node->call->routine)
        return images.push_back(Handles::image(std::move(node), 0));
    for (std::size_t i = 0; i < node->results.size(); ++i) {
        std::shared_ptr<Node> handle = node;
        if (node->call->routine) {
            handle = {std::make_shared<ResultOwner>(node, node->results[i]), node.get()};
            node->results[i].handles = handle;
        }
        images.push_back(Handles::image(std::move(handle), static_cast<int>(i)));
    }
}

}  // namespace cloom::exec
