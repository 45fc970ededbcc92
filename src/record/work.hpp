#pragma once

#include "record/node.hpp"

#include <span>

namespace cloom::exec {

/// The pending nodes behind some images, as a graph for the planner.
class Work {
public:
    /// Keeps the memory of the last graph, so that a repeated evaluation allocates nothing.
    void collect(std::span<const Image> images);

    graph::Graph graph;
    /// One for each stage.
    std::vector<Node*> nodes;
    /// Those that count as computed afterwards. Their results are kept, unless no image stands for one.
    std::vector<Node*> wanted;
    /// One for each value.
    std::vector<Result*> results;

private:
    void add(const Image& image);
    void want(Node& node);
    void keep_routines();

    std::vector<Node*> visited_;
};

}  // namespace cloom::exec
