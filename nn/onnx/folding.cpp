// The new weights are written as further layers, which are computed once since all their inputs are constant.
#include "onnx/model.hpp"

#include <algorithm>

namespace cloom::nn {
namespace {

/// What takes the place of the two nodes. The names of the new values hold a character that exporters never
/// write.
std::vector<Node> folded(Model& model, Node convolution, const Node& normalisation) {
    const auto name = [&](const char* part) { return normalisation.outputs[0] + '\n' + part; };
    const std::vector<std::string>& given = normalisation.inputs;
    const auto epsilon = normalisation.attributes.find("epsilon");
    const bool has_epsilon = epsilon != normalisation.attributes.end() && !epsilon->second.reals.empty();
    const Tensor& weights = model.initializers.at(convolution.inputs[1]);
    std::vector<double> column(weights.dims.size(), 1);
    column.front() = -1;
    model.initializers[name("epsilon")] = scalar(has_epsilon ? epsilon->second.reals[0] : 1e-5, Type::f32);
    model.initializers[name("zero")] = scalar(0, weights.type);
    model.initializers[name("column")] = constant(Type::i64, {std::ssize(column)}, column);
    const bool has_bias = convolution.inputs.size() > 2 && !convolution.inputs[2].empty();
    const auto step = [&](const char* type, std::vector<std::string> inputs, const char* result) {
        return Node{normalisation.name, type, std::move(inputs), {name(result)}};
    };
    std::vector nodes{step("Add", {given[4], name("epsilon")}, "variance"),
                      step("Sqrt", {name("variance")}, "deviation"),
                      step("Div", {given[1], name("deviation")}, "gain"),
                      step("Reshape", {name("gain"), name("column")}, "gains"),
                      step("Mul", {convolution.inputs[1], name("gains")}, "weights"),
                      step("Sub", {has_bias ? convolution.inputs[2] : name("zero"), given[3]}, "centred"),
                      step("Mul", {name("centred"), name("gain")}, "scaled"),
                      step("Add", {name("scaled"), given[2]}, "bias")};
    convolution.inputs = {convolution.inputs[0], name("weights"), name("bias")};
    convolution.outputs = normalisation.outputs;
    nodes.push_back(std::move(convolution));
    return nodes;
}

bool has_constant_parameters(const Model& model, const Node& node) {
    return node.inputs.size() > 1 &&
           std::all_of(node.inputs.begin() + 1, node.inputs.end(), [&](const std::string& name) {
               const auto found = model.initializers.find(name);
               return found != model.initializers.end() && !found->second.dims.empty();
           });
}

}  // namespace

void fold_normalisations(Model& model) {
    std::map<std::string, int> readers;
    std::map<std::string, const Node*> normalisations;
    for (const ValueInfo& output : model.outputs) ++readers[output.name];
    for (const Node& node : model.nodes) {
        for (const std::string& name : node.inputs) ++readers[name];
        const auto training = node.attributes.find("training_mode");
        const bool trains = training != node.attributes.end() && training->second.integers != Dims{0};
        if (node.op_type == "BatchNormalization" && node.inputs.size() == 5 && node.outputs.size() == 1 &&
            !trains && has_constant_parameters(model, node))
            normalisations[node.inputs[0]] = &node;
    }
    std::vector<Node> nodes;
    std::vector<const Node*> gone;
    for (const Node& node : model.nodes) {
        const std::string& result = node.outputs.front();
        if (node.op_type == "Conv" && readers[result] == 1 && normalisations.contains(result) &&
            has_constant_parameters(model, node)) {
            gone.push_back(normalisations[result]);
            std::ranges::move(folded(model, node, *gone.back()), std::back_inserter(nodes));
        } else if (std::ranges::count(gone, &node) == 0) {
            nodes.push_back(node);
        }
    }
    model.nodes = std::move(nodes);
}

}  // namespace cloom::nn
