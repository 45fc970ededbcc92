#pragma once

#include "cloom/operator.hpp"
#include "detail/grid.hpp"
#include "graph/arguments.hpp"
#include "memory/storage.hpp"

#include <atomic>

namespace cloom::exec {

/// How long a counted list has turned out.
struct ListLengths {
    /// While it is being computed, where its counts lie in the evaluation's `ListCounts`; else -1.
    int counter = -1;
    /// For each image of the batch.
    std::vector<int> lengths;
    /// What `Image::shape` gives once it is computed.
    Shape shape;
};

/// One image of a node.
struct Result {
    explicit Result(const graph::Format& its_format) : format(its_format) {}

    graph::Format format;
    /// Empty until it is computed.
    Storage storage;
    /// Set if the format is counted.
    std::unique_ptr<ListLengths> list;
    detail::GridChange grid_change;
    /// They belong to the built-in operator that gave it.
    std::span<const std::string> columns;

    /// For a routine's result, what the images of it share.
    std::weak_ptr<const void> handles;
    /// How many of those the nodes of the graph that is being collected hold.
    long readers = 0;
};

/// What images are handles to. The formats never change; the rest belongs to the device's `Engine` and its
/// lock.
struct Node {
    runtime::Context* context = nullptr;
    std::vector<Result> results;
    /// It was made on a caller's memory object. This never changes either.
    bool is_foreign = false;
    /// The same, or on host memory whose rows are not padded as cloom's are.
    bool is_irregular = false;

    /// The work that gives the results, until it is done.
    bool pending = false;
    std::shared_ptr<const graph::Call> call;
    /// Nodes with the same id share their call, so they can share a recording. 0 if no other node will.
    std::uint64_t call_id = 0;
    /// One for each slot that takes an image, in order.
    std::vector<Image> inputs;
    /// The user's call that made it, and that operator's name. A composite makes several nodes in one call.
    std::uint64_t step = 0;
    std::string step_name;
    /// At least the number of pending nodes behind it, itself included. A network counts as one. It is 0
    /// once the work is done, and needs no lock.
    std::atomic<std::size_t> weight = 0;

    /// Its first value in the graph that is being collected; -1 if it is not in it.
    int first_value = -1;
};

/// Opens the public handles to the library's own code.
struct Handles {
    static Node& node(const Image& image) { return *image.node_; }
    static std::weak_ptr<Node> watch(const Image& image) { return image.node_; }
    static int index(const Image& image) { return image.result_; }
    static Result& result(const Image& image) { return image.node_->results[image.result_]; }
    static Image image(std::shared_ptr<Node> node, int result) { return {std::move(node), result}; }
    static Operator to_operator(std::shared_ptr<const opdef::Definition> definition) {
        return Operator(std::move(definition));
    }
    static const opdef::Definition& definition(const Operator& op) { return *op.definition_; }
};

inline std::size_t weight_of(const Image& image) {
    return Handles::node(image).weight.load(std::memory_order_relaxed);
}

/// A node that is yet to be computed. `step` tells one call by the user from another.
std::shared_ptr<Node> pending_node(runtime::Context& context, std::shared_ptr<const graph::Call> call,
                                   std::vector<Image> inputs, std::uint64_t step, std::string_view step_name);

/// Adds an image for each result of a new node. Each of a routine's results is freed with its own last image,
/// so that keeping a small one, such as a mask, does not keep a large one, such as a model.
void hand_out(std::shared_ptr<Node> node, std::vector<Image>& images);

}  // namespace cloom::exec
