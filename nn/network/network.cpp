#include "base/text.hpp"
#include "detail/calls.hpp"
#include "network/interpreter.hpp"
#include "tensors/target.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace cloom::nn {
namespace {

constexpr int oldest_opset = 9, newest_opset = 29;

ModelInfo info_of(const Model& model, const std::vector<Operator>& operators) {
    ModelInfo info{model.opset, model.inputs, model.outputs, {}, {}};
    for (const Node& node : model.nodes) ++info.layers[node.op_type];
    for (const auto& [name, count] : info.layers) {
        if (!built_in_layers().contains(name) && own_operator_for(name, operators) == nullptr)
            info.unsupported[name] = count;
    }
    return info;
}

void check_input(const ValueInfo& wanted, const Image& given, const Image& first) {
    const Dims dims = given.shape().dims();
    const auto fits = [](std::int64_t length, std::int64_t own) { return length < 0 || length == own; };
    if (wanted.type != name_of(given.type()) ||
        (wanted.dims && !std::ranges::equal(*wanted.dims, dims, fits)))
        refuse("the input '{}' must be {}, but is {} of shape {}{}", wanted.name, describe(wanted),
               name_of(given.type()), describe_dims(dims),
               wanted.dims && wanted.dims->size() == 4 && given.shape().planes == 0 && dims.size() < 4
                   ? "; to_tensor makes a tensor of a picture"
                   : "");
    if (given.device() != first.device())
        refuse("the inputs must be on one device, but '{}' is on another than the first", wanted.name);
}

}  // namespace

std::string describe(const ValueInfo& value) {
    if (!value.dims) return value.type;
    std::vector<std::string> lengths;
    for (std::size_t i = 0; i < value.dims->size(); ++i)
        lengths.push_back((*value.dims)[i] >= 0        ? std::to_string((*value.dims)[i])
                          : value.dim_names[i].empty() ? "any"
                                                       : value.dim_names[i]);
    return fmt::format("{} of shape ({}{})", value.type, fmt::join(lengths, ", "),
                       lengths.size() == 1 ? "," : "");
}

ModelInfo model_info(const std::filesystem::path& path) {
    return info_of(read_model(path, false), {});
}

std::vector<std::string> supported_layers() {
    std::vector<std::string> names;
    for (const auto& layer : built_in_layers()) names.push_back(layer.first);
    return names;
}

class Network::State {
public:
    State(Model model, const NetworkOptions& options)
        : info(info_of(model, options.operators)),
          precision(options.precision),
          interpreter(std::move(model), options.operators) {}

    const ModelInfo info;
    const Precision precision;
    /// It runs only inside `calls`, which lets in one thread at a time.
    Interpreter interpreter;
    detail::CallCache calls;
};

Network::Network(const std::filesystem::path& path, const NetworkOptions& options)
    : state_(std::make_shared<State>(read_model(path, true), options)) {
    add_nn_operators();
    if (info().opset < oldest_opset || info().opset > newest_opset)
        fail("'{}' has the opset {}, and cloom runs {} to {}; export it again with one of those",
             path.string(), info().opset, oldest_opset, newest_opset);
    std::vector<std::string_view> lacking;
    for (const auto& layer : info().unsupported) lacking.push_back(layer.first);
    if (!lacking.empty())
        fail("'{}' has layers that cloom lacks: {}", path.string(), fmt::join(lacking, ", "));
}

const ModelInfo& Network::info() const {
    return state_->info;
}

Image Network::operator()(const Image& input) const {
    if (info().outputs.size() != 1)
        refuse("the model has {} outputs; call apply to get them all", info().outputs.size());
    return apply({input}).front();
}

std::vector<Image> Network::apply(const std::vector<Image>& in_order,
                                  const std::map<std::string, Image>& by_name) const {
    std::vector<std::string> names;
    for (const ValueInfo& input : info().inputs) names.push_back(input.name);
    if (in_order.size() > names.size())
        refuse("the model has {} inputs, but got {}", names.size(), in_order.size());
    for (const auto& named : by_name) {
        const auto found = std::ranges::find(names, named.first);
        if (found == names.end())
            refuse_argument(named.first, "the model has no input '{}'; it has {}{}", named.first,
                            fmt::join(names, ", "), suggestion(named.first, names));
        if (found - names.begin() < std::ssize(in_order))
            refuse_argument(named.first, "the input '{}' is given twice", named.first);
    }
    std::vector<Image> inputs = in_order;
    for (const std::string& name : std::span(names).subspan(inputs.size())) {
        if (!by_name.contains(name)) refuse("the model's input '{}' is missing; give it by name", name);
        inputs.push_back(by_name.at(name));
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) check_input(info().inputs[i], inputs[i], inputs.front());
    return state_->calls.call(inputs, [&] {
        const Target target(inputs.empty() ? Image(std::vector<float>{0}) : inputs.front(),
                            state_->precision);
        return state_->interpreter.run(inputs);
    });
}

}  // namespace cloom::nn
