#pragma once

#include "graph/arguments.hpp"
#include "memory/storage.hpp"

#include <cloom/operator.hpp>

namespace cloom::exec {

/// One image of a node.
struct Result {
    graph::Format format;
    /// Empty until it is computed.
    Storage storage = {};
};

/// What images are handles to. The formats never change; the rest belongs to the device's `Engine` and its
/// lock.
struct Node {
    runtime::Context* context = nullptr;
    std::vector<Result> results;
    /// It was made on a caller's memory object. This never changes either.
    bool is_foreign = false;

    /// The work that gives the results, until it is done.
    bool pending = false;
    std::shared_ptr<const graph::Call> call;
    /// One for each slot that takes an image, in order.
    std::vector<Image> inputs;
    /// The user's call that made it, and that operator's name. A composite makes several nodes in one call.
    std::uint64_t step = 0;
    std::string step_name;
    /// At least the number of pending nodes behind it, itself included.
    std::size_t weight = 0;

    /// Its first value in the graph that is being collected; -1 if it is not in it.
    int first_value = -1;
};

/// Opens the public handles to the library's own code.
struct Handles {
    static Node& node(const Image& image) { return *image.node_; }
    static int index(const Image& image) { return image.result_; }
    static Result& result(const Image& image) { return image.node_->results[image.result_]; }
    static Image image(std::shared_ptr<Node> node, int result) { return {std::move(node), result}; }
    static Operator to_operator(std::shared_ptr<const opdef::Definition> definition) {
        return Operator(std::move(definition));
    }
    static const opdef::Definition& definition(const Operator& op) { return *op.definition_; }
};

/// Throws for a view that cannot be right.
ConstView checked(const ConstView& view);
/// The same, and for one that does not fit the image.
void check_target(const Image& image, const View& target);

Image image_of(Type type, const Shape& shape, runtime::Context& context, Storage storage);

/// The image, with its work queued, in memory that the host may copy and map.
Image computed(const Image& image);

/// An image with a buffer that nothing has written yet.
Image blank_image(Type type, const Shape& shape, const Device& device);

/// The value as the graph layer sees it. It points into `value`.
graph::Given to_given(const Value& value);

}  // namespace cloom::exec
