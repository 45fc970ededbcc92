#include "base/fail.hpp"
#include "onnx/model.hpp"

#include <algorithm>
#include <set>

namespace cloom::nn {
namespace {

constexpr std::size_t given = SIZE_MAX;

/// For each value, the node that makes it, or `given`.
std::map<std::string_view, std::size_t> makers_in(const Model& model) {
    std::map<std::string_view, std::size_t> makers;
    for (const auto& initializer : model.initializers) makers.emplace(initializer.first, given);
    for (const ValueInfo& input : model.inputs) makers.emplace(input.name, given);
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
        for (const std::string& name : model.nodes[i].outputs) {
            if (!name.empty() && !makers.emplace(name, i).second) fail("the value '{}' is made twice", name);
        }
    }
    for (const ValueInfo& output : model.outputs) {
        if (!makers.contains(output.name)) fail("nothing makes the output '{}'", output.name);
    }
    return makers;
}

}  // namespace

void sort_nodes(Model& model) {
    const std::map<std::string_view, std::size_t> makers = makers_in(model);
    std::vector<std::vector<std::size_t>> readers(model.nodes.size());
    std::vector<int> waiting(model.nodes.size());
    // The first that is ready goes next, so a file that is in order stays as it is.
    std::set<std::size_t> ready;
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
        for (const std::string& name : model.nodes[i].inputs) {
            const auto maker = makers.find(name);
            if (!name.empty() && maker == makers.end())
                fail("the layer '{}' reads '{}', which nothing makes", model.nodes[i].name, name);
            if (name.empty() || maker->second == given) continue;
            readers[maker->second].push_back(i);
            ++waiting[i];
        }
        if (waiting[i] == 0) ready.insert(i);
    }
    std::vector<Node> sorted;
    while (!ready.empty()) {
        const std::size_t next = ready.extract(ready.begin()).value();
        sorted.push_back(std::move(model.nodes[next]));
        for (const std::size_t reader : readers[next]) {
            if (--waiting[reader] == 0) ready.insert(reader);
        }
    }
    if (const auto stuck = std::ranges::find_if(waiting, [](int count) { return count > 0; });
        stuck != waiting.end())
        fail("its layers form a cycle, which '{}' is in or follows",
             model.nodes[static_cast<std::size_t>(stuck - waiting.begin())].name);
    model.nodes = std::move(sorted);
}

}  // namespace cloom::nn
