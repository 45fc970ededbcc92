#include "layers/layer.hpp"

#include <cmath>

namespace cloom::nn {
namespace {

/// The mean and the variance along some axes.
struct Moments {
    Moments(const Tensor& data, const Axes& axes)
        : mean(mean_along(of_floats(data), axes)),
          variance(mean_along(compute_unrounded("(b - a) * (b - a)", {mean, data}), axes)) {}

    Tensor mean, variance;
};

Tensor inverse_deviation(const Layer& layer, const Tensor& variance) {
    return compute({"1 / sqrt(a + b)", [](const double* v) { return 1 / std::sqrt(v[0] + v[1]); }},
                   {variance, layer.operand("epsilon", 1e-5)});
}

Tensor standardised(const Tensor& data, const Tensor& mean, const Tensor& inverse, const Tensor& scale,
                    const Tensor& bias) {
    return compute("(a - b) * c * d + e", {data, mean, inverse, scale, bias});
}

Tensors batch_normalisation(const Layer& layer) {
    const Tensor data = of_floats(layer.input());
    const auto of_channels = [&](std::size_t index) {
        return along_axis(layer.input(index), data.rank() > 1 ? 1 : 0, data.rank());
    };
    if (!layer.flag("training_mode")) {
        const Tensor gain = times(of_channels(1), inverse_deviation(layer, of_channels(4)));
        return {compute("(a - b) * c + d", {data, of_channels(3), gain, of_channels(2)})};
    }
    const Moments own(data, channels_last(data.rank()).rows);
    const auto running = [&](std::size_t index, const Tensor& now) {
        return compute("a * c + b * (1 - c)", {layer.input(index), reshaped(now, layer.input(index).dims),
                                               layer.operand("momentum", 0.9)});
    };
    return {
        standardised(data, own.mean, inverse_deviation(layer, own.variance), of_channels(1), of_channels(2)),
        running(3, own.mean), running(4, own.variance)};
}

/// An instance normalisation has a group for each channel.
Tensors normalise_groups(const Layer& layer, std::int64_t groups) {
    const Tensor& data = layer.input();
    Dims dims = data.dims;
    if (groups < 1 || dims.at(1) % groups != 0)
        refuse("{} channels do not make {} groups", dims.at(1), groups);
    dims[1] /= groups;
    dims.insert(dims.begin() + 1, groups);
    const Tensor grouped = reshaped(data, dims);
    const Moments own(grouped, axes_from(2, grouped.rank()));
    // Before opset 21, a group's channels share one scale and one bias.
    const auto parameter = [&](std::size_t index) {
        Dims shape(dims.size() - 1, 1);
        shape[0] = groups;
        shape[1] = layer.input(index).count() / groups;
        return reshaped(layer.input(index), shape);
    };
    return {reshaped(
        standardised(grouped, own.mean, inverse_deviation(layer, own.variance), parameter(1), parameter(2)),
        data.dims)};
}

Tensors layer_normalisation(const Layer& layer) {
    const Moments own(layer.input(), axes_from(layer.axis(-1), layer.input().rank()));
    const Tensor inverse = inverse_deviation(layer, own.variance);
    return {standardised(layer.input(), own.mean, inverse, layer.input(1), layer.input_or(2, 0)), own.mean,
            inverse};
}

Tensors mean_variance_normalisation(const Layer& layer) {
    const Moments own(layer.input(),
                      axes_among(layer.list("axes").value_or(Dims{0, 2, 3}), layer.input().rank()));
    return {compute("(a - b) / (sqrt(c) + d)",
                    {layer.input(), own.mean, own.variance, layer.operand("epsilon", 1e-9)})};
}

Tensors norm_normalisation(const Layer& layer) {
    const Tensor data = of_floats(layer.input());
    const bool is_euclidean = layer.integer("p", 2) == 2;
    const Tensor sums =
        reduced(compute_unrounded(is_euclidean ? "a * a" : "fabs(a)", {data}), {layer.axis(-1)}, Fold::sum);
    return {compute(is_euclidean ? "b == 0 ? 0 : a / sqrt(b)" : "b == 0 ? 0 : a / b", {data, sums})};
}

Tensors local_response_normalisation(const Layer& layer) {
    const Tensor data = of_floats(layer.input());
    const std::int64_t size = layer.integer("size"), channels = data.dims.at(1);
    constexpr std::int64_t widest = 255;
    if (size < 1 || size > widest) refuse("size must be 1 to {}, but is {}", widest, size);
    Dims padded;
    for (std::int64_t c = -(size - 1) / 2; c < channels + size / 2; ++c)
        padded.push_back(c < 0 || c >= channels ? -1 : c);
    const Tensor wide = selected(data, {{1, padded}});
    Tensor sums = scalar(0, Type::f32);
    for (std::int64_t tap = 0; tap < size; ++tap)
        sums = compute_unrounded("a * a + b", {sliced(wide, 1, tap, channels), sums});
    return {compute("a * exp(-e * log(c + d * b))",
                    {data, sums, layer.operand("bias", 1),
                     scalar(layer.real("alpha", 1e-4) / static_cast<double>(size), Type::f32),
                     layer.operand("beta", 0.75)})};
}

}  // namespace

void add_normalisation_layers(LayerTable& table) {
    table["BatchNormalization"] = batch_normalisation;
    table["InstanceNormalization"] = [](const Layer& layer) {
        return normalise_groups(layer, layer.input().dims.at(1));
    };
    table["GroupNormalization"] = [](const Layer& layer) {
        return normalise_groups(layer, layer.integer("num_groups"));
    };
    table["LayerNormalization"] = layer_normalisation;
    table["MeanVarianceNormalization"] = mean_variance_normalisation;
    table["LpNormalization"] = norm_normalisation;
    table["LRN"] = local_response_normalisation;
}

}  // namespace cloom::nn
