// A quantised model in the QDQ form computes in floats, and rounds where these layers say.
#include "base/samples.hpp"
#include "layers/layer.hpp"

namespace cloom::nn {
namespace {

/// A scale or a zero point, shaped to broadcast over the first input.
Tensor quantisation_parameter(const Layer& layer, const Tensor& given) {
    const Tensor& data = layer.input();
    if (given.count() == 1) return reshaped(given, {});
    const int axis = layer.axis(1);
    const std::int64_t block = layer.integer("block_size", 0);
    if (block <= 0) return along_axis(given, axis, data.rank());
    if (given.rank() != data.rank() || given.dims[axis] != (data.dims[axis] - 1) / block + 1)
        refuse("blocks of {} in the shape {} cannot have scales of shape {}", block, describe_dims(data.dims),
               describe_dims(given.dims));
    Dims blocks(static_cast<std::size_t>(data.dims[axis]));
    for (std::size_t i = 0; i < blocks.size(); ++i) blocks[i] = static_cast<std::int64_t>(i) / block;
    return selected(given, {{axis, blocks}});
}

Tensor zero_point(const Layer& layer) {
    return layer.has(2) ? quantisation_parameter(layer, layer.input(2)) : scalar(0, Type::i32);
}

Tensor quantised(const Tensor& data, const Tensor& scale, const Tensor& zero, Type type) {
    return compute("narrow(rint(a / b) + c)", {data, scale, zero}, type);
}

}  // namespace

void add_quantisation_layers(LayerTable& table) {
    table["QuantizeLinear"] = [](const Layer& layer) {
        const std::int64_t asked = layer.integer("output_dtype", 0);
        const Type type = layer.has(2) ? layer.input(2).type
                          : asked != 0 ? type_with_number(asked)
                                       : Type::u8;
        return Tensors{quantised(layer.input(), quantisation_parameter(layer, of_floats(layer.input(1))),
                                 zero_point(layer), type)};
    };
    table["DequantizeLinear"] = [](const Layer& layer) {
        const Tensor scale = quantisation_parameter(layer, of_floats(layer.input(1)));
        const std::int64_t asked = layer.integer("output_dtype", 0);
        return Tensors{compute({"((R)a - c) * b", [](const double* v) { return (v[0] - v[2]) * v[1]; }},
                               {layer.input(), scale, zero_point(layer)},
                               asked != 0 ? type_with_number(asked) : scale.type)};
    };
    table["DynamicQuantizeLinear"] = [](const Layer& layer) {
        const Tensor data = of_floats(layer.input());
        const auto extreme = [&](Fold fold) {
            return reshaped(reduced(data, axes_from(0, data.rank()), fold), {});
        };
        const Tensor least = compute("a < 0 ? a : 0", {extreme(Fold::min)});
        const Tensor scale =
            compute("a <= 0 && b == 0 ? 1 : ((a > 0 ? a : 0) - b) / 255", {extreme(Fold::max), least});
        const Tensor zero = compute("narrow(-a / b)", {least, scale}, Type::u8);
        return Tensors{quantised(data, scale, zero, Type::u8), scale, zero};
    };
}

}  // namespace cloom::nn
