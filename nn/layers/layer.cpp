#include "layers/layer.hpp"

#include "base/samples.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace cloom::nn {

const Tensor& Layer::input(std::size_t index) const {
    if (!has(index)) refuse("it lacks its input {}", index + 1);
    return *inputs[index];
}

Tensor Layer::input_or(std::size_t index, double number) const {
    return has(index) ? input(index) : scalar(number, input().type);
}

Tensors Layer::alike_inputs() const {
    Tensors all{input()};
    for (std::size_t i = 1; i < inputs.size(); ++i) {
        if (input(i).type != input().type)
            refuse("its inputs must have one type, but are {} and {}", name_of(input().type),
                   name_of(input(i).type));
        all.push_back(input(i));
    }
    return all;
}

const Attribute* Layer::find(std::string_view name) const {
    const auto found = node.attributes.find(name);
    return found != node.attributes.end() ? &found->second : nullptr;
}

std::int64_t Layer::integer(std::string_view name, std::optional<std::int64_t> otherwise) const {
    const Attribute* attribute = find(name);
    if (attribute == nullptr && !otherwise) refuse("it lacks the attribute {}", name);
    if (attribute == nullptr) return *otherwise;
    // protobuf's third version leaves a 0 out.
    return attribute->integers.empty() ? 0 : attribute->integers.front();
}

double Layer::real(std::string_view name, double otherwise) const {
    const Attribute* attribute = find(name);
    return attribute == nullptr ? otherwise : attribute->reals.empty() ? 0 : attribute->reals.front();
}

Tensor Layer::operand(std::string_view name, double otherwise) const {
    return scalar(real(name, otherwise), input().type == Type::f64 ? Type::f64 : Type::f32);
}

std::string Layer::word(std::string_view name, std::initializer_list<std::string_view> words) const {
    const Attribute* attribute = find(name);
    if (attribute == nullptr) return std::string(*words.begin());
    if (std::ranges::count(words, attribute->text) == 0)
        refuse("{} must be one of {}, but is '{}'", name, fmt::join(words, ", "), attribute->text);
    return attribute->text;
}

std::optional<Dims> Layer::list(std::string_view name, std::size_t input) const {
    if (has(input)) return integers_of(*inputs[input]);
    const Attribute* attribute = find(name);
    if (attribute == nullptr) return std::nullopt;
    // As for an input, so that sums of a few do not overflow.
    Dims integers = attribute->integers;
    for (std::int64_t& integer : integers) integer = std::clamp(integer, -largest_integer, largest_integer);
    return integers;
}

Dims Layer::required_list(std::string_view name, std::size_t input) const {
    std::optional<Dims> found = list(name, input);
    if (!found) refuse("it lacks its {}", name);
    return std::move(*found);
}

Axes axes_among(const Dims& axes, int rank) {
    Axes found;
    for (const std::int64_t axis : axes) {
        if (std::ranges::count(found, axis_among(axis, rank)) != 0) refuse("axis {} is given twice", axis);
        found.push_back(axis_among(axis, rank));
    }
    return found;
}

Tensor along_axis(const Tensor& tensor, int axis, int rank) {
    Dims dims(static_cast<std::size_t>(rank), 1);
    dims[axis_among(axis, rank)] = tensor.count();
    return reshaped(tensor, dims);
}

Tensor of_floats(const Tensor& tensor) {
    if (!is_float(tensor.type)) refuse("it takes floats, but got {}", name_of(tensor.type));
    return tensor;
}

const LayerTable& built_in_layers() {
    static const auto* const table = [] {
        auto* all = new LayerTable();
        for (const auto add : {add_arithmetic_layers, add_quantisation_layers, add_shape_layers,
                               add_indexing_layers, add_reduction_layers, add_normalisation_layers,
                               add_product_layers, add_window_layers, add_resize_layers})
            add(*all);
        return all;
    }();
    return *table;
}

}  // namespace cloom::nn
