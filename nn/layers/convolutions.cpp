// Convolutions and pooling. They work with the channels last, and leave their results that way.
#include "base/shape.hpp"
#include "layers/layer.hpp"
#include "tensors/target.hpp"
#include "tensors/windows.hpp"

#include <algorithm>

namespace cloom::nn {
namespace {

/// How a window slides along one axis.
struct Slide {
    std::int64_t input, window, stride, dilation, before, after, output = 0;

    std::int64_t reach() const { return (window - 1) * dilation + 1; }

    /// SAME_UPPER puts the odd one of the padding after the input.
    void share_padding(std::int64_t total, bool is_upper) {
        before = is_upper ? total / 2 : total - total / 2;
        after = total - before;
    }

    void find_output(const std::string& padding, bool rounds_up) {
        if (padding.starts_with("SAME")) {
            output = divide_up(input, stride);
            return share_padding(std::max<std::int64_t>((output - 1) * stride + reach() - input, 0),
                                 padding == "SAME_UPPER");
        }
        const std::int64_t room = input + before + after - reach();
        output = room < 0 ? 0 : (rounds_up ? divide_up(room, stride) : room / stride) + 1;
        // A window may not start in the padding after the input.
        if (rounds_up && (output - 1) * stride >= input + before) --output;
    }

    void find_spread_output(const std::string& padding, std::int64_t extra,
                            std::optional<std::int64_t> asked) {
        const std::int64_t whole = (input - 1) * stride + reach() + extra;
        if (!asked && padding.starts_with("SAME")) asked = input * stride;
        if (asked) share_padding(std::max<std::int64_t>(whole - *asked, 0), padding == "SAME_UPPER");
        output = asked.value_or(whole - before - after);
    }
};

/// The windows of a layer over its first input.
struct Geometry {
    Geometry(const Layer& layer, const Dims& window, bool is_transposed = false) : dims(layer.input().dims) {
        const std::size_t count = window.size();
        const auto refuse_window = [&] {
            refuse("a window of shape {} does not fit the shape {}", describe_dims(window),
                   describe_dims(layer.input().dims));
        };
        if (count < 1 || dims.size() != count + 2) refuse_window();
        const auto within = [](std::int64_t number, std::int64_t least) {
            constexpr std::int64_t most = 1 << 15;
            if (number < least || number > most)
                refuse("its window, strides and padding may be up to {}, but one is {}", most, number);
            return number;
        };
        const auto entry = [&](const char* name, std::size_t index, std::int64_t least) {
            const std::optional<Dims> list = layer.list(name);
            return list ? within(list->at(index), least) : least;
        };
        const std::string padding = layer.word("auto_pad", {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"});
        const std::optional<Dims> asked = layer.list("output_shape");
        for (std::size_t i = 0; i < count; ++i) {
            Slide slide{dims[i + 2],
                        within(window[i], 1),
                        entry("strides", i, 1),
                        entry("dilations", i, 1),
                        entry("pads", i, 0),
                        entry("pads", i + count, 0)};
            if (is_transposed) {
                slide.find_spread_output(
                    padding, entry("output_padding", i, 0),
                    asked ? std::optional(asked->at(asked->size() - count + i)) : std::nullopt);
            } else {
                slide.find_output(padding, layer.flag("ceil_mode"));
            }
            if (slide.output < 1) refuse_window();
            dims[i + 2] = slide.output;
            check_dims(dims);
            slides.push_back(slide);
        }
    }

    detail::Patches patches() const {
        if (slides.size() > 3) refuse("a window may have 3 axes, but this one has {}", slides.size());
        detail::Patches all;
        for (std::size_t axis = 0; axis < slides.size(); ++axis) {
            const Slide& slide = slides[slides.size() - 1 - axis];
            for (const auto& [triple, number] : {std::pair(&all.input, slide.input),
                                                 {&all.output, slide.output},
                                                 {&all.window, slide.window},
                                                 {&all.stride, slide.stride},
                                                 {&all.dilation, slide.dilation},
                                                 {&all.before, slide.before},
                                                 {&all.after, slide.after}})
                triple->at(axis) = static_cast<int>(number);
        }
        constexpr std::int64_t most_taps = 1 << 24;
        if (detail::Patches::count(all.window) > most_taps)
            refuse("a window may have {} taps, but this one has {}", most_taps,
                   detail::Patches::count(all.window));
        return all;
    }

    /// The result's, with the channels of the input.
    Dims dims;
    std::vector<Slide> slides;
};

Tensors convolution(const Layer& layer, bool is_transposed) {
    const Tensor data = of_floats(layer.input()), &weights = layer.input(1);
    const int rank = data.rank();
    const std::int64_t groups = layer.integer("group", 1), channels = data.dims.at(1);
    const bool fits = weights.rank() == rank && weights.type == data.type && groups > 0 &&
                      groups <= channels && weights.dims[0] % groups == 0 &&
                      channels == (is_transposed ? weights.dims[0] : weights.dims[1] * groups);
    if (!fits)
        refuse("{} weights of shape {} in {} groups do not fit {} of shape {}", name_of(weights.type),
               describe_dims(weights.dims), groups, name_of(data.type), describe_dims(data.dims));
    Geometry geometry(layer, dims_along(weights.dims, axes_from(2, rank)), is_transposed);
    const std::int64_t results = geometry.dims[1] =
        is_transposed ? weights.dims[1] * groups : weights.dims[0];
    check_dims(geometry.dims);
    if (!is_transposed && groups > 1 && groups == channels && groups == results) {
        const Tensor sums = pooled(data, geometry.patches(), geometry.dims, Pooling::weighted,
                                   stored_rows(weights, {axes_from(1, rank), {0}}));
        return {layer.has(2) ? plus(sums, along_axis(layer.input(2), 1, rank)) : sums};
    }
    // The first axis becomes the groups and their channels. A group's matrix has a row for each tap and input
    // channel.
    Dims grouped = weights.dims;
    grouped[0] /= groups;
    grouped.insert(grouped.begin(), groups);
    Layout matrices{axes_from(2, rank + 1), {is_transposed ? 2 : 1}};
    matrices.rows.front() = 0;
    matrices.rows.push_back(is_transposed ? 1 : 2);
    const std::optional<Image> bias =
        layer.has(2) ? std::optional(stored_rows(reshaped(layer.input(2), {results}), natural_layout(1)))
                     : std::nullopt;
    const Image sums = detail::convolve(stored_rows(data, channels_last(rank)),
                                        stored_rows(reshaped(weights, grouped), matrices), bias,
                                        {geometry.patches(), static_cast<int>(groups), is_transposed});
    return {on_device(cloom::convert(sums, Target::stored(data.type)), data.type, geometry.dims,
                      channels_last(rank))};
}

Tensor pool_layer(const Layer& layer, const Tensor& data, Pooling pooling) {
    const Geometry geometry(layer, layer.required_list("kernel_shape"));
    return pooled(data, geometry.patches(), geometry.dims, pooling);
}

/// The index of each maximum among all the input's samples.
Tensor indices_of_maxima(const Layer& layer) {
    const Tensor& data = layer.input();
    const auto number = [](std::int64_t value) { return scalar(static_cast<double>(value), Type::i32); };
    const std::int64_t pixels = count_of(dims_along(data.dims, axes_from(2, data.rank())));
    const Tensor rows = pool_layer(layer, data, Pooling::row_of_max);
    Tensor pixel = compute("a % b", {rows, number(pixels)});
    if (layer.flag("storage_order")) {
        const std::int64_t width = data.dims.back(),
                           height = data.rank() > 3 ? data.dims[data.rank() - 2] : 1;
        pixel = compute("(a % b * c + a / b % c) * d + a / (b * c)",
                        {pixel, number(width), number(height), number(pixels / width / height)});
    }
    return compute(
        "(a / c * d + e) * c + b",
        {rows, pixel, number(pixels), number(data.dims[1]), counting(data.dims[1], 1, data.rank())},
        Type::i64);
}

Tensors max_pool(const Layer& layer) {
    Tensors results{pool_layer(layer, layer.input(), Pooling::max)};
    if (layer.wants(1)) results.push_back(indices_of_maxima(layer));
    return results;
}

Tensors norm_pool(const Layer& layer) {
    const Tensor power = scalar(static_cast<double>(layer.integer("p", 2)), Type::f32);
    const Tensor sums =
        pool_layer(layer, compute("pow(fabs(a), (A)b)", {of_floats(layer.input()), power}), Pooling::sum);
    return {compute("pow(a, 1 / (A)b)", {sums, power})};
}

Tensors max_unpool(const Layer& layer) {
    const Tensor& data = layer.input();
    const Dims dims = layer.has(2) ? integers_of(layer.input(2))
                                   : Geometry(layer, layer.required_list("kernel_shape"), true).dims;
    return {scattered(expanded(scalar(0, data.type), dims), layer.input(1), data, {})};
}

}  // namespace

void add_window_layers(LayerTable& table) {
    table["Conv"] = [](const Layer& layer) { return convolution(layer, false); };
    table["ConvTranspose"] = [](const Layer& layer) { return convolution(layer, true); };
    table["MaxPool"] = max_pool;
    table["AveragePool"] = [](const Layer& layer) {
        return Tensors{
            pool_layer(layer, of_floats(layer.input()),
                       layer.flag("count_include_pad") ? Pooling::mean_with_padding : Pooling::mean)};
    };
    table["LpPool"] = norm_pool;
    table["MaxUnpool"] = max_unpool;
    table["GlobalAveragePool"] = [](const Layer& layer) {
        return Tensors{mean_along(layer.input(), axes_from(2, layer.input().rank()))};
    };
    table["GlobalMaxPool"] = [](const Layer& layer) {
        return Tensors{reduced(layer.input(), axes_from(2, layer.input().rank()), Fold::max)};
    };
}

}  // namespace cloom::nn
