// Layers that copy samples to other places.
#include "layers/layer.hpp"

#include <algorithm>

namespace cloom::nn {
namespace {

/// A length that is about to become a list of indices.
std::size_t checked_length(double length) {
    constexpr double longest = 1 << 28;
    if (length < 0 || length > longest)
        refuse("an axis would have the length {}, and may have 0 to {}", length, longest);
    return static_cast<std::size_t>(length);
}

Tensors tile_layer(const Layer& layer) {
    const Tensor& data = layer.input();
    const Dims repeats = layer.required_list("repeats", 1);
    Picks picks;
    for (int axis = 0; axis < data.rank(); ++axis) {
        Dims& indices = picks[axis];
        indices.resize(checked_length(static_cast<double>(data.dims[axis]) *
                                      static_cast<double>(repeats.at(static_cast<std::size_t>(axis)))));
        for (std::size_t i = 0; i < indices.size(); ++i)
            indices[i] = static_cast<std::int64_t>(i) % data.dims[axis];
    }
    return {selected(data, picks)};
}

std::int64_t padded_index(std::int64_t index, std::int64_t length, std::string_view mode) {
    if (index >= 0 && index < length) return index;
    if (mode == "constant" || length == 0) return -1;
    if (mode == "edge" || length == 1) return std::clamp<std::int64_t>(index, 0, length - 1);
    if (mode == "wrap") return (index % length + length) % length;
    const std::int64_t period = 2 * (length - 1), rest = std::abs(index) % period;
    return std::min(rest, period - rest);
}

Tensors pad_layer(const Layer& layer) {
    const Tensor& data = layer.input();
    const std::string mode = layer.word("mode", {"constant", "reflect", "edge", "wrap"});
    const Dims pads = layer.required_list("pads", 1);
    const Axes axes =
        layer.has(3) ? axes_among(integers_of(layer.input(3)), data.rank()) : axes_from(0, data.rank());
    Picks picks;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const std::int64_t length = data.dims[axes[i]], before = pads.at(i), after = pads.at(i + axes.size());
        if (before == 0 && after == 0) continue;
        Dims& indices = picks[axes[i]];
        indices.resize(checked_length(static_cast<double>(length + before + after)));
        // Negative pads cut first, and the others extend what is left.
        const std::int64_t cut = std::max<std::int64_t>(-before, 0),
                           left = std::max<std::int64_t>(length - cut + std::min<std::int64_t>(after, 0), 0);
        for (std::size_t k = 0; k < indices.size(); ++k) {
            const std::int64_t index = padded_index(static_cast<std::int64_t>(k) - before - cut, left, mode);
            indices[k] = index < 0 ? -1 : cut + index;
        }
    }
    return {picks.empty()
                ? data
                : selected(data, picks, layer.has(2) ? number_of(layer.input(2)) : layer.real("value", 0))};
}

/// The samples from one to the next along an axis, in NumPy's order.
std::int64_t stride_of(const Tensor& data, int axis) {
    return count_of(dims_along(data.dims, axes_from(axis + 1, data.rank())));
}

/// What indices along an axis add to an index into all of the tensor. They may count from the end.
Tensor offsets_of(const Tensor& indices, const Tensor& data, int axis) {
    const auto number = [](std::int64_t value) { return scalar(static_cast<double>(value), Type::i32); };
    return compute(
        {"(a < 0 ? a + b : a) * c", [](const double* v) { return (v[0] < 0 ? v[0] + v[1] : v[0]) * v[2]; }},
        {indices, number(data.dims.at(static_cast<std::size_t>(axis))), number(stride_of(data, axis))},
        Type::i32);
}

/// Adds what counting along `axis` of the offsets adds along `data_axis`.
Tensor counting_along(const Tensor& offsets, int axis, const Tensor& data, int data_axis,
                      std::int64_t length) {
    return length == 1 ? offsets
                       : plus(offsets, counting(length, axis, offsets.rank(), stride_of(data, data_axis)));
}

Tensors gather_layer(const Layer& layer) {
    const Tensor &data = layer.input(), &indices = layer.input(1);
    const int axis = layer.axis(0);
    const std::int64_t length = data.dims[axis];
    Dims dims = data.dims;
    dims.insert(dims.erase(dims.begin() + axis), indices.dims.begin(), indices.dims.end());
    if (!indices.is_constant()) {
        Tensor offsets = along_axis(offsets_of(indices, data, axis), axis, data.rank());
        for (int other = 0; other < data.rank(); ++other)
            offsets = counting_along(offsets, other, data, other, other == axis ? 1 : data.dims[other]);
        return {reshaped(taken(data, offsets), dims)};
    }
    Dims picked = integers_of(indices);
    for (std::int64_t& index : picked) {
        if (index < -length || index >= length)
            refuse("the index {} lies outside axis {} of the shape {}", index, axis,
                   describe_dims(data.dims));
        index += index < 0 ? length : 0;
    }
    return {reshaped(picked.size() == 1 ? sliced(data, axis, picked[0], 1) : selected(data, {{axis, picked}}),
                     dims)};
}

/// For indices that each replace their own place along one axis.
Tensor element_offsets(const Layer& layer) {
    const Tensor &data = layer.input(), &indices = layer.input(1);
    if (indices.rank() != data.rank())
        refuse("indices of shape {} do not fit the shape {}", describe_dims(indices.dims),
               describe_dims(data.dims));
    const int axis = layer.axis(0);
    Tensor offsets = offsets_of(indices, data, axis);
    for (int other = 0; other < data.rank(); ++other)
        offsets = counting_along(offsets, other, data, other, other == axis ? 1 : indices.dims[other]);
    return offsets;
}

/// For indices whose last axis holds a place along several axes, each of which stands for a whole slice.
Tensor slice_offsets(const Layer& layer) {
    const Tensor &data = layer.input(), &indices = layer.input(1);
    const int last = axis_among(-1, indices.rank()),
              shared = axis_among(layer.integer("batch_dims", 0), indices.rank());
    if (indices.dims[last] < 1 || shared + indices.dims[last] > data.rank())
        refuse("indices of shape {} do not fit the shape {}", describe_dims(indices.dims),
               describe_dims(data.dims));
    const int named = shared + static_cast<int>(indices.dims[last]);
    Tensor offsets = offsets_of(sliced(indices, last, 0, 1), data, shared);
    for (int axis = shared + 1; axis < named; ++axis)
        offsets = plus(offsets, offsets_of(sliced(indices, last, axis - shared, 1), data, axis));
    Dims dims(indices.dims.begin(), indices.dims.end() - 1);
    dims.resize(static_cast<std::size_t>(last + data.rank() - named), 1);
    offsets = reshaped(offsets, dims);
    for (int axis = 0; axis < shared; ++axis)
        offsets = counting_along(offsets, axis, data, axis, data.dims[axis]);
    for (int axis = named; axis < data.rank(); ++axis)
        offsets = counting_along(offsets, last + axis - named, data, axis, data.dims[axis]);
    return offsets;
}

Tensors scatter_layer(const Layer& layer, const Tensor& offsets) {
    const std::string word = layer.word("reduction", {"none", "add", "mul", "min", "max", "mean"});
    if (word == "mean") {
        const Tensor one = scalar(1, Type::i32),
                     counts = scattered(expanded(one, layer.input().dims), offsets, one, Fold::sum);
        const Tensor sums = scattered(layer.input(), offsets, layer.input(2), Fold::sum);
        return {compute("A_IS_FLOAT || a >= 0 ? a / b : (a - b + 1) / b", {sums, counts})};
    }
    const Fold fold = word == "add"   ? Fold::sum
                      : word == "mul" ? Fold::product
                      : word == "min" ? Fold::min
                                      : Fold::max;
    return {scattered(layer.input(), offsets, layer.input(2),
                      word == "none" ? std::nullopt : std::optional(fold))};
}

Tensors triangle_layer(const Layer& layer) {
    const Tensor& data = layer.input();
    const int down = axis_among(-2, data.rank());
    const Tensor diagonal = layer.has(1) ? layer.input(1) : scalar(0, Type::i64);
    return {compute(layer.flag("upper", true) ? "c - b >= d ? a : 0" : "c - b <= d ? a : 0",
                    {data, counting(data.dims[down], 0, 2), counting(data.dims.back(), 1, 2), diagonal})};
}

}  // namespace

void add_indexing_layers(LayerTable& table) {
    table["Concat"] = [](const Layer& layer) {
        return Tensors{concatenated(layer.alike_inputs(), layer.axis({}))};
    };
    table["Tile"] = tile_layer;
    table["Pad"] = pad_layer;
    table["Gather"] = gather_layer;
    table["GatherElements"] = [](const Layer& layer) {
        return Tensors{taken(layer.input(), element_offsets(layer))};
    };
    table["GatherND"] = [](const Layer& layer) {
        return Tensors{taken(layer.input(), slice_offsets(layer))};
    };
    table["Scatter"] = table["ScatterElements"] = [](const Layer& layer) {
        return scatter_layer(layer, element_offsets(layer));
    };
    table["ScatterND"] = [](const Layer& layer) { return scatter_layer(layer, slice_offsets(layer)); };
    table["Trilu"] = triangle_layer;
}

}  // namespace cloom::nn
