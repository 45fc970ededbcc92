#pragma once

#include "base/fail.hpp"
#include "onnx/model.hpp"
#include "tensors/elementwise.hpp"
#include "tensors/host.hpp"
#include "tensors/reductions.hpp"
#include "tensors/selection.hpp"

#include <functional>

// Each of ONNX's operators is a function from a node and its inputs to its outputs.
namespace cloom::nn {

/// One node with its inputs. What a function asks for and the node lacks is an error that names it.
struct Layer {
    const Node& node;
    int opset;
    std::vector<std::optional<Tensor>> inputs;

    bool has(std::size_t index) const { return index < inputs.size() && inputs[index]; }
    const Tensor& input(std::size_t index = 0) const;
    /// The input, or else a number of the first one's type.
    Tensor input_or(std::size_t index, double number) const;
    /// All of them, which must have one type.
    Tensors alike_inputs() const;
    bool wants(std::size_t output) const {
        return output < node.outputs.size() && !node.outputs[output].empty();
    }

    const Attribute* find(std::string_view name) const;
    std::int64_t integer(std::string_view name, std::optional<std::int64_t> otherwise = {}) const;
    bool flag(std::string_view name, bool otherwise = false) const {
        return integer(name, otherwise ? 1 : 0) != 0;
    }
    double real(std::string_view name, double otherwise) const;
    /// A real attribute as an operand.
    Tensor operand(std::string_view name, double otherwise) const;
    /// The first of `words` unless the node says. Throws for any other.
    std::string word(std::string_view name, std::initializer_list<std::string_view> words) const;
    /// A list that is an attribute or, in later opsets, an input.
    std::optional<Dims> list(std::string_view name, std::size_t input = SIZE_MAX) const;
    Dims required_list(std::string_view name, std::size_t input = SIZE_MAX) const;
    /// The attribute `axis`, among those of the first input.
    int axis(std::optional<std::int64_t> otherwise) const {
        return axis_among(integer("axis", otherwise), input().rank());
    }
};

/// Throws if one is outside or is given twice.
Axes axes_among(const Dims& axes, int rank);

/// A tensor of one axis, shaped so that it broadcasts along that axis of `rank`.
Tensor along_axis(const Tensor& tensor, int axis, int rank);

/// Throws unless the tensor holds floats.
Tensor of_floats(const Tensor& tensor);

using LayerFunction = std::function<Tensors(const Layer& layer)>;
using LayerTable = std::map<std::string, LayerFunction, std::less<>>;

void add_arithmetic_layers(LayerTable& table);
void add_quantisation_layers(LayerTable& table);
void add_shape_layers(LayerTable& table);
void add_indexing_layers(LayerTable& table);
void add_reduction_layers(LayerTable& table);
void add_normalisation_layers(LayerTable& table);
void add_product_layers(LayerTable& table);
void add_window_layers(LayerTable& table);
void add_resize_layers(LayerTable& table);

const LayerTable& built_in_layers();

}  // namespace cloom::nn
