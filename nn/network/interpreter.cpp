#include "network/interpreter.hpp"

#include "base/text.hpp"
#include "detail/calls.hpp"

#include <algorithm>

namespace cloom::nn {
namespace {

/// The attributes of a layer are the parameters of a user's operator.
std::vector<Argument> parameters_from(const Node& node) {
    std::vector<Argument> parameters;
    for (const auto& [name, attribute] : node.attributes) {
        List list{attribute.reals};
        list.numbers.insert(list.numbers.end(), attribute.integers.begin(), attribute.integers.end());
        parameters.push_back({name, list.numbers.empty()       ? Value(attribute.text)
                                    : list.numbers.size() == 1 ? Value(list.numbers[0])
                                                               : Value(list)});
    }
    return parameters;
}

}  // namespace

const Operator* own_operator_for(std::string_view op_type, const std::vector<Operator>& operators) {
    const std::string name = lower_case(op_type.substr(op_type.rfind('.') + 1));
    const auto found =
        std::ranges::find(operators, name, [](const Operator& op) { return lower_case(op.info().name); });
    return found != operators.end() ? &*found : nullptr;
}

Interpreter::Interpreter(Model model, std::vector<Operator> operators)
    : model_(std::move(model)), operators_(std::move(operators)) {
    fold_normalisations(model_);
}

Tensors Interpreter::run_layer(const Layer& layer) const {
    if (const auto built_in = built_in_layers().find(layer.node.op_type); built_in != built_in_layers().end())
        return built_in->second(layer);
    Tensors operands;
    for (std::size_t i = 0; i < std::max<std::size_t>(layer.inputs.size(), 1); ++i)
        operands.push_back(layer.input(i));
    return apply_to_samples(*own_operator_for(layer.node.op_type, operators_), operands,
                            parameters_from(layer.node));
}

/// What follows from the weights alone joins them, so that it is computed and uploaded once for all sizes of
/// input.
void Interpreter::run_node(const Node& node, Values& values) {
    Layer layer{node, model_.opset, {}};
    bool is_fixed = true, is_constant = true;
    for (const std::string& name : node.inputs) {
        layer.inputs.emplace_back();
        if (name.empty()) continue;
        const auto known = values.find(name);
        layer.inputs.back() = known != values.end() ? known->second : model_.initializers.at(name);
        is_fixed = is_fixed && known == values.end();
        is_constant = is_constant && layer.inputs.back()->is_constant();
    }
    const Tensors results = run_layer(layer);
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
        if (!layer.wants(i)) continue;
        if (i >= results.size()) refuse("cloom does not compute its output {}", i + 1);
        (is_fixed ? model_.initializers : values)[node.outputs[i]] =
            is_constant ? on_host(results[i]) : results[i];
    }
}

std::vector<Image> Interpreter::run(const std::vector<Image>& inputs) {
    Values values;
    for (std::size_t i = 0; i < inputs.size(); ++i) values[model_.inputs[i].name] = from_image(inputs[i]);
    for (const Node& node : model_.nodes) {
        if (std::ranges::all_of(node.outputs, [&](const std::string& name) {
                return name.empty() || model_.initializers.contains(name);
            }))
            continue;
        detail::begin_step(node.name);
        try {
            run_node(node, values);
        } catch (const UsageError& error) {
            refuse("the {} layer '{}': {}", node.op_type, node.name, error.what());
        } catch (const std::out_of_range&) {
            refuse("the {} layer '{}': one of its lists or inputs has too few entries or axes", node.op_type,
                   node.name);
        }
    }
    std::vector<Image> outputs;
    for (const ValueInfo& output : model_.outputs) {
        detail::begin_step(output.name);
        outputs.push_back(to_image(values.contains(output.name) ? values[output.name]
                                                                : model_.initializers.at(output.name)));
    }
    return outputs;
}

}  // namespace cloom::nn
