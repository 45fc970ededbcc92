#pragma once

#include "tensors/tensor.hpp"

#include <cloom/network.hpp>

// What cloom keeps of an ONNX file.
namespace cloom::nn {

/// One number is a list of one.
struct Attribute {
    std::vector<std::int64_t> integers = {};
    std::vector<double> reals = {};
    std::string text = {};
    std::optional<Tensor> tensor = {};
};

struct Node {
    std::string name;
    /// With its domain before it, if that is not ONNX's own.
    std::string op_type;
    /// An empty name stands for one that is left out.
    std::vector<std::string> inputs, outputs;
    std::map<std::string, Attribute, std::less<>> attributes = {};
};

struct Model {
    int opset = 0;
    std::vector<Node> nodes;
    std::map<std::string, Tensor> initializers;
    /// Those that the caller must give, which leaves out the initializers.
    std::vector<ValueInfo> inputs;
    std::vector<ValueInfo> outputs;
};

/// The type that ONNX has this number for. Throws if cloom lacks it.
Type type_with_number(std::int64_t number);
/// cloom's name for such a type, or else ONNX's.
std::string name_of_type(std::int64_t number);

/// Throws `Error` with the cause. Without weights, the initializers have no samples.
Model read_model(const std::filesystem::path& path, bool with_weights);

/// Puts each node after those that it reads. Throws for a cycle, and for a value that is made twice or never.
void sort_nodes(Model& model);

/// Moves each batch normalisation that follows a convolution into that one's weights.
void fold_normalisations(Model& model);

}  // namespace cloom::nn
