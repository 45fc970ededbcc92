// Layers that combine or order the samples along some axes.
#include "base/samples.hpp"
#include "layers/layer.hpp"

#include <algorithm>

namespace cloom::nn {
namespace {

using Reducer = std::function<Tensor(const Tensor& data, const Axes& axes)>;

Tensor without_axes(const Layer& layer, const Tensor& kept, const Axes& axes) {
    if (layer.flag("keepdims", true)) return kept;
    Axes others = axes_from(0, kept.rank());
    std::erase_if(others, [&](int axis) { return std::ranges::count(axes, axis) != 0; });
    return reshaped(kept, dims_along(kept.dims, others));
}

LayerFunction reducing_layer(const Reducer& reduce) {
    return [=](const Layer& layer) {
        const Tensor& data = layer.input();
        Axes axes = axes_among(layer.list("axes", 1).value_or(Dims()), data.rank());
        if (axes.empty() && !layer.flag("noop_with_empty_axes")) axes = axes_from(0, data.rank());
        return Tensors{without_axes(layer, reduce(data, axes), axes)};
    };
}

/// `before` goes over each sample, and `after` over each total.
LayerFunction folding_layer(Fold fold, const char* before = nullptr, const char* after = nullptr) {
    return reducing_layer([=](const Tensor& data, const Axes& axes) {
        const Tensor totals = reduced(before != nullptr ? compute(before, {data}) : data, axes, fold);
        return after != nullptr ? compute(after, {totals}) : totals;
    });
}

/// The first index of the extreme along an axis, or the last. The axis stays.
Tensor index_of_extreme(const Tensor& data, int axis, Fold fold, bool is_last) {
    const Tensor indices = compute(
        "a == b || (a != a && b != b) ? c : d",
        {data, reduced(data, {axis}, fold), cast(counting(data.dims[axis], axis, data.rank()), Type::i32),
         scalar(is_last ? -1 : INT32_MAX, Type::i32)},
        Type::i32);
    return reduced(indices, {axis}, is_last ? Fold::max : Fold::min);
}

LayerFunction arg_layer(Fold fold) {
    return [=](const Layer& layer) {
        const int axis = layer.axis(0);
        return Tensors{without_axes(
            layer,
            cast(index_of_extreme(layer.input(), axis, fold, layer.flag("select_last_index")), Type::i64),
            {axis})};
    };
}

/// Before opset 13, these take all the axes from theirs on as one.
LayerFunction softmax_layer(const std::function<Tensor(const Tensor& data, int axis)>& function) {
    return [=](const Layer& layer) {
        const Tensor data = of_floats(layer.input());
        if (layer.opset >= 13) return Tensors{function(data, layer.axis(-1))};
        const int axis = layer.axis(1);
        Dims dims(data.dims.begin(), data.dims.begin() + axis);
        dims.push_back(count_of(dims_along(data.dims, axes_from(axis, data.rank()))));
        return Tensors{reshaped(function(reshaped(data, dims), axis), data.dims)};
    };
}

Tensors top_k_layer(const Layer& layer) {
    const auto [values, indices] = top_along(layer.input(), layer.axis(-1), layer.required_list("k", 1).at(0),
                                             layer.flag("largest", true));
    return {values, cast(indices, Type::i64)};
}

Tensors running_sum_layer(const Layer& layer) {
    const int axis = axis_among(layer.required_list("axis", 1).at(0), layer.input().rank());
    const std::int64_t length = layer.input().dims[axis];
    const auto turned = [&](const Tensor& tensor) {
        return layer.flag("reverse") ? sliced(tensor, axis, length - 1, length, -1) : tensor;
    };
    const Tensor sums = running_sum(turned(layer.input()), axis);
    return {turned(
        layer.flag("exclusive")
            ? selected(sums, {{axis, integers_of(plus(counting(length, 0, 1), scalar(-1, Type::i64)))}})
            : sums)};
}

}  // namespace

void add_reduction_layers(LayerTable& table) {
    table["ReduceSum"] = folding_layer(Fold::sum);
    table["ReduceProd"] = folding_layer(Fold::product);
    table["ReduceMin"] = folding_layer(Fold::min);
    table["ReduceMax"] = folding_layer(Fold::max);
    table["ReduceMean"] = reducing_layer(mean_along);
    table["ReduceL1"] = folding_layer(Fold::sum, "a < 0 ? -a : a");
    table["ReduceL2"] = folding_layer(Fold::sum, "a * a", "sqrt((Real)a)");
    table["ReduceSumSquare"] = folding_layer(Fold::sum, "a * a");
    table["ReduceLogSum"] = folding_layer(Fold::sum, nullptr, "log((Real)a)");
    table["ReduceLogSumExp"] = reducing_layer([](const Tensor& data, const Axes& axes) {
        const Exponentials all(of_floats(data), axes);
        return compute("fabs(a) == INFINITY ? a : a + log(b)", {all.max, all.sum});
    });
    table["ArgMax"] = arg_layer(Fold::max);
    table["ArgMin"] = arg_layer(Fold::min);
    table["TopK"] = top_k_layer;
    table["CumSum"] = running_sum_layer;
    table["Softmax"] =
        softmax_layer([](const Tensor& data, int axis) { return softmax_along(data, {axis}); });
    table["LogSoftmax"] = softmax_layer([](const Tensor& data, int axis) {
        // One largest sample is left out of the sum, so that a share near 1 keeps its digits.
        const Tensor max = reduced(data, {axis}, Fold::max);
        const auto sum_of = [&](const char* formula) {
            return reduced(compute(formula, {data, max}), {axis}, Fold::sum);
        };
        return compute("a - b - c", {data, max,
                                     compute("log1p(a + (b - 1))",
                                             {sum_of("a == b ? 0 : exp(a - b)"), sum_of("a == b")})});
    });
    table["Hardmax"] = softmax_layer([](const Tensor& data, int axis) {
        return compute(
            "a == b",
            {index_of_extreme(data, axis, Fold::max, false), counting(data.dims[axis], axis, data.rank())},
            data.type);
    });
}

}  // namespace cloom::nn
