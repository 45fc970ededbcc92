#include "record/work.hpp"

#include <algorithm>

namespace cloom::exec {

void Work::add(const Image& image) {
    Node& node = Handles::node(image);
    if (node.first_value >= 0) return;
    if (node.pending) {
        for (const Image& input : node.inputs) {
            add(input);
            ++Handles::result(input).readers;
        }
    }
    visited_.push_back(&node);
    node.first_value = static_cast<int>(graph.values.size());
    for (Result& result : node.results) {
        graph.values.push_back({result.format, node.pending ? graph.stage_count() : -1, false,
                                result.storage.is_aligned(), result.storage.holder()});
        if (result.list && !node.pending) graph.values.back().format.shape = result.list->shape;
        result.readers = 0;
        results.push_back(&result);
    }
    if (!node.pending) return;
    nodes.push_back(&node);
    graph.stages.push_back({node.call.get(), static_cast<int>(graph.links.size())});
    auto input = node.inputs.begin();
    int result = node.first_value;
    for (int slot = 0; slot < node.call->slot_count(); ++slot) {
        int value = node.call->slot(slot).role == opdef::Role::result ? result++ : -1;
        if (node.call->takes_image(slot)) {
            value = Handles::node(*input).first_value + Handles::index(*input);
            ++input;
        }
        graph.links.push_back(value);
    }
}

void Work::want(Node& node) {
    if (graph.values[node.first_value].wanted) return;
    wanted.push_back(&node);
    for (std::size_t i = 0; i < node.results.size(); ++i) graph.values[node.first_value + i].wanted = true;
}

void Work::keep_routines() {
    const auto is_held = [](const Result& result) { return result.handles.use_count() > result.readers; };
    // A routine's results reach memory anyway and cost much to compute again, so they are kept for whoever
    // still holds one.
    for (Node* node : nodes) {
        if (node->call->routine && std::ranges::any_of(node->results, is_held)) want(*node);
    }
    // A node that is not kept stays pending, so it counts as a holder from here on.
    for (const Node* node : nodes) {
        if (graph.values[node->first_value].wanted) continue;
        for (const Image& input : node->inputs) --Handles::result(input).readers;
    }
    for (const Node* node : wanted) {
        for (std::size_t i = 0; node->call->routine && i < node->results.size(); ++i)
            graph.values[node->first_value + i].wanted = is_held(node->results[i]);
    }
}

void Work::collect(std::span<const Image> images) {
    graph.values.clear();
    graph.stages.clear();
    graph.links.clear();
    nodes.clear();
    wanted.clear();
    results.clear();
    const auto unmark = [&] {
        for (Node* node : visited_) node->first_value = -1;
        visited_.clear();
    };
    try {
        for (const Image& image : images) {
            if (!Handles::node(image).pending) continue;
            add(image);
            want(Handles::node(image));
        }
        keep_routines();
    } catch (...) {
        unmark();
        throw;
    }
    unmark();
}

}  // namespace cloom::exec
