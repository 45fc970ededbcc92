#pragma once

#include "layers/layer.hpp"

namespace cloom::nn {

/// Goes through a model's nodes, and turns each into lazy steps on the device or into a constant.
class Interpreter {
public:
    Interpreter(Model model, std::vector<Operator> operators);

    /// `inputs` are in the model's order. One thread at a time may call it, with a `Target`.
    std::vector<Image> run(const std::vector<Image>& inputs);

private:
    using Values = std::map<std::string, Tensor>;

    Tensors run_layer(const Layer& layer) const;
    void run_node(const Node& node, Values& values);

    Model model_;
    std::vector<Operator> operators_;
};

/// The user's operator for a type of layer, if there is one.
const Operator* own_operator_for(std::string_view op_type, const std::vector<Operator>& operators);

}  // namespace cloom::nn
