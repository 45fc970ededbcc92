// Layers that make constants, or only change the view of a tensor.
#include "layers/layer.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::nn {
namespace {

Tensor list_of_integers(const Dims& integers) {
    const auto bytes = std::as_bytes(std::span(integers));
    return constant(Type::i64, {std::ssize(integers)}, std::vector(bytes.begin(), bytes.end()));
}

Tensors constant_layer(const Layer& layer) {
    for (const auto& [name, attribute] : layer.node.attributes) {
        if (name == "value" && attribute.tensor) return {*attribute.tensor};
        if (name == "value_float") return {scalar(layer.real(name, 0), Type::f32)};
        if (name == "value_floats")
            return {constant(Type::f32, {std::ssize(attribute.reals)}, attribute.reals)};
        if (name == "value_int") return {reshaped(list_of_integers({layer.integer(name)}), {})};
        if (name == "value_ints") return {list_of_integers(attribute.integers)};
    }
    refuse("its value is not a dense tensor of numbers");
}

Tensors constant_of_shape(const Layer& layer) {
    const Attribute* value = layer.find("value");
    return {expanded(value != nullptr && value->tensor ? reshaped(*value->tensor, {}) : scalar(0, Type::f32),
                     integers_of(layer.input()))};
}

/// An index that may count from the end, brought within the limits.
std::int64_t index_within(std::int64_t index, std::int64_t length, std::int64_t low, std::int64_t high) {
    return std::max(low, std::min(index < 0 ? index + length : index, high));
}

Tensors shape_layer(const Layer& layer) {
    const int rank = layer.input().rank();
    const auto end = [&](const char* name, int otherwise) {
        return static_cast<int>(index_within(layer.integer(name, otherwise), rank, 0, rank));
    };
    return {list_of_integers(dims_along(layer.input().dims, axes_from(end("start", 0), end("end", rank))))};
}

Tensors range_layer(const Layer& layer) {
    const double first = number_of(layer.input(0)), step = number_of(layer.input(2));
    const double count = std::max(std::ceil((number_of(layer.input(1)) - first) / step), 0.0);
    constexpr double most = 1 << 28;
    if (!(count <= most)) refuse("a range may have {} numbers, but this one has {}", most, count);
    std::vector<double> numbers(static_cast<std::size_t>(count));
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = first + static_cast<double>(i) * step;
    return {constant(layer.input().type, {std::ssize(numbers)}, numbers)};
}

Tensors reshape_layer(const Layer& layer) {
    const Tensor& data = layer.input();
    Dims dims = layer.required_list("shape", 1);
    for (std::size_t axis = 0; axis < std::min(dims.size(), data.dims.size()); ++axis) {
        if (dims[axis] == 0 && !layer.flag("allowzero")) dims[axis] = data.dims[axis];
    }
    if (const auto open = std::ranges::find(dims, -1); open != dims.end()) {
        *open = 1;
        check_dims(dims);
        *open = data.count() / std::max<std::int64_t>(count_of(dims), 1);
    }
    return {reshaped(data, dims)};
}

Tensors flatten_layer(const Layer& layer) {
    const Tensor& data = layer.input();
    const int axis = layer.integer("axis", 1) == data.rank() ? data.rank() : layer.axis(1);
    return {reshaped(data, {count_of(dims_along(data.dims, axes_from(0, axis))),
                            count_of(dims_along(data.dims, axes_from(axis, data.rank())))})};
}

Tensors squeeze_layer(const Layer& layer) {
    const Tensor& data = layer.input();
    const std::optional<Dims> given = layer.list("axes", 1);
    const Axes axes = axes_among(given.value_or(Dims()), data.rank());
    Dims dims;
    for (int axis = 0; axis < data.rank(); ++axis) {
        if (given ? std::ranges::count(axes, axis) == 0 : data.dims[axis] != 1)
            dims.push_back(data.dims[axis]);
    }
    return {reshaped(data, dims)};
}

Tensors unsqueeze_layer(const Layer& layer) {
    const Dims given = layer.required_list("axes", 1);
    Axes axes = axes_among(given, layer.input().rank() + static_cast<int>(given.size()));
    std::ranges::sort(axes);
    Dims dims = layer.input().dims;
    for (const int axis : axes) dims.insert(dims.begin() + axis, 1);
    return {reshaped(layer.input(), dims)};
}

Tensors transpose_layer(const Layer& layer) {
    const int rank = layer.input().rank();
    const std::optional<Dims> order = layer.list("perm");
    const Axes all = axes_from(0, rank);
    return {transposed(layer.input(), order ? axes_among(*order, rank) : Axes(all.rbegin(), all.rend()))};
}

Tensors expand_layer(const Layer& layer) {
    const Tensor shaped = expanded(scalar(0, Type::u8), integers_of(layer.input(1)));
    return {expanded(layer.input(), common_dims({layer.input(), shaped}))};
}

Tensors slice_layer(const Layer& layer) {
    Tensor data = layer.input();
    const Dims starts = layer.required_list("starts", 1), ends = layer.required_list("ends", 2);
    const std::optional<Dims> given = layer.list("axes", 3);
    const Axes axes = given ? axes_among(*given, data.rank()) : axes_from(0, static_cast<int>(starts.size()));
    const Dims steps = layer.list("steps", 4).value_or(Dims(starts.size(), 1));
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const std::int64_t length = data.dims.at(static_cast<std::size_t>(axes.at(i))), step = steps.at(i);
        if (step == 0) refuse("a step of a slice is 0");
        const std::int64_t last = step > 0 ? length : length - 1;
        const std::int64_t first = index_within(starts[i], length, 0, last),
                           end = index_within(ends.at(i), length, step > 0 ? 0 : -1, last);
        const std::int64_t span = length == 0 ? 0 : step > 0 ? end - first : first - end;
        data = sliced(data, axes[i], first, span > 0 ? (span - 1) / std::abs(step) + 1 : 0, step);
    }
    return {data};
}

Tensors split_layer(const Layer& layer) {
    const int axis = layer.axis(0);
    const std::int64_t length = layer.input().dims[axis], count = std::ssize(layer.node.outputs),
                       share = (length + count - 1) / count;
    const std::optional<Dims> given = layer.list("split", 1);
    Tensors parts;
    for (std::int64_t first = 0; std::ssize(parts) < count; first += parts.back().dims[axis])
        parts.push_back(sliced(layer.input(), axis, first,
                               given ? given->at(parts.size()) : std::min(share, length - first)));
    return parts;
}

/// Both move the pixels of blocks between the image and the channels.
Tensors move_blocks(const Layer& layer, bool to_space) {
    const Tensor& data = layer.input();
    const std::int64_t block = layer.integer("blocksize");
    if (data.rank() != 4 || block < 1 || block > 1 << 15)
        refuse("it cannot take blocks of {} from the shape {}", block, describe_dims(data.dims));
    const std::int64_t n = data.dims[0], c = data.dims[1], h = data.dims[2], w = data.dims[3],
                       fewer = c / (block * block);
    const bool is_depth_first = layer.word("mode", {"DCR", "CRD"}) == "DCR";
    if (!to_space) {
        const Tensor blocks = reshaped(data, {n, c, h / block, block, w / block, block});
        return {reshaped(transposed(blocks, is_depth_first ? Axes{0, 3, 5, 1, 2, 4} : Axes{0, 1, 3, 5, 2, 4}),
                         {n, c * block * block, h / block, w / block})};
    }
    const Tensor blocks =
        is_depth_first ? transposed(reshaped(data, {n, block, block, fewer, h, w}), {0, 3, 4, 1, 5, 2})
                       : transposed(reshaped(data, {n, fewer, block, block, h, w}), {0, 1, 4, 2, 5, 3});
    return {reshaped(blocks, {n, fewer, h * block, w * block})};
}

Tensors dropout_layer(const Layer& layer) {
    if (layer.has(2) && number_of(layer.input(2)) != 0 && number_of(layer.input_or(1, 0.5)) != 0)
        refuse("it is in training mode, which drops samples at random");
    return {layer.input(),
            expanded(scalar(1, layer.opset < 10 ? layer.input().type : Type::boolean), layer.input().dims)};
}

}  // namespace

void add_shape_layers(LayerTable& table) {
    table["Constant"] = constant_layer;
    table["ConstantOfShape"] = constant_of_shape;
    table["Shape"] = shape_layer;
    table["Size"] = [](const Layer& layer) {
        return Tensors{scalar(static_cast<double>(layer.input().count()), Type::i64)};
    };
    table["Range"] = range_layer;
    table["Identity"] = [](const Layer& layer) { return Tensors{layer.input()}; };
    table["Dropout"] = dropout_layer;
    table["Reshape"] = reshape_layer;
    table["Flatten"] = flatten_layer;
    table["Squeeze"] = squeeze_layer;
    table["Unsqueeze"] = unsqueeze_layer;
    table["Transpose"] = transpose_layer;
    table["Expand"] = expand_layer;
    table["Slice"] = slice_layer;
    table["Split"] = split_layer;
    table["DepthToSpace"] = [](const Layer& layer) { return move_blocks(layer, true); };
    table["SpaceToDepth"] = [](const Layer& layer) { return move_blocks(layer, false); };
}

}  // namespace cloom::nn
