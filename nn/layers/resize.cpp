// Resize and Upsample. The host works out the taps and the weights, and each axis is resampled in turn.
#include "layers/layer.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::nn {
namespace {

/// One axis. `start` and `end` are the part of it that is taken, from 0 to 1.
struct Scaling {
    std::int64_t input = 1, output = 1;
    double scale = 1, start = 0, end = 1;
};

class Resizer {
public:
    explicit Resizer(const Layer& layer)
        : layer_(layer),
          mode_(layer.word("mode", {"nearest", "linear", "cubic"})),
          // Before opset 11 there is no choice.
          coordinates_(layer.opset < 11 ? "asymmetric"
                                        : layer.word("coordinate_transformation_mode",
                                                     {"half_pixel", "half_pixel_symmetric",
                                                      "pytorch_half_pixel", "align_corners", "asymmetric",
                                                      "tf_half_pixel_for_nn", "tf_crop_and_resize"})),
          rounding_(layer.opset < 11 ? "floor"
                                     : layer.word("nearest_mode", {"round_prefer_floor", "round_prefer_ceil",
                                                                   "floor", "ceil"})) {}

    Tensor run() const {
        Tensor data = mode_ == "nearest" ? layer_.input() : of_floats(layer_.input());
        const std::map<int, Scaling> all = scalings();
        Picks picks;
        for (const auto& [axis, scaling] : all) {
            if (mode_ == "nearest") {
                picks[axis] = nearest(scaling);
            } else {
                data = interpolated(data, axis, scaling);
            }
        }
        if (!picks.empty()) data = selected(data, picks);
        for (const auto& [axis, scaling] : all) {
            if (coordinates_ == "tf_crop_and_resize") data = extrapolated(data, axis, scaling);
        }
        return data;
    }

private:
    std::vector<double> numbers_at(std::size_t input) const {
        return layer_.has(input) ? numbers_of(layer_.input(input)) : std::vector<double>();
    }

    /// Of the axes that change.
    std::map<int, Scaling> scalings() const {
        const Tensor& data = layer_.input();
        const std::optional<Dims> named = layer_.list("axes");
        const Axes axes = named ? axes_among(*named, data.rank()) : axes_from(0, data.rank());
        const std::vector<double> sizes = numbers_at(3), region = coordinates_ == "tf_crop_and_resize"
                                                                      ? numbers_at(1)
                                                                      : std::vector<double>();
        std::vector<double> scales = sizes.empty() ? numbers_at(layer_.opset < 11 ? 1 : 2) : sizes;
        if (scales.size() != axes.size())
            refuse("it has {} scales or sizes for {} axes", scales.size(), axes.size());
        for (std::size_t i = 0; i < sizes.size(); ++i) scales[i] /= static_cast<double>(data.dims[axes[i]]);
        const std::string aspect =
            layer_.word("keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"});
        if (!sizes.empty() && aspect != "stretch")
            scales.assign(scales.size(),
                          aspect == "not_larger" ? std::ranges::min(scales) : std::ranges::max(scales));
        std::map<int, Scaling> all;
        for (std::size_t i = 0; i < axes.size(); ++i) {
            Scaling scaling{data.dims[axes[i]], 0, scales[i], region.empty() ? 0 : region.at(i),
                            region.empty() ? 1 : region.at(i + axes.size())};
            const double length =
                std::floor(static_cast<double>(scaling.input) * scaling.scale + (sizes.empty() ? 0 : 0.5));
            constexpr double longest = 1 << 20;
            if (!(length >= 1 && length <= longest))
                refuse("axis {} would have the length {}, and may have 1 to {}", axes[i], length, longest);
            scaling.output = static_cast<std::int64_t>(length);
            if (scaling.scale != 1 || scaling.start != 0 || scaling.end != 1) all[axes[i]] = scaling;
        }
        return all;
    }

    /// Where in the input a sample of the result lies.
    double source_of(std::int64_t index, const Scaling& axis) const {
        const auto x = static_cast<double>(index), input = static_cast<double>(axis.input),
                   wanted = axis.scale * input;
        if (coordinates_ == "asymmetric") return x / axis.scale;
        if (coordinates_ == "tf_half_pixel_for_nn") return (x + 0.5) / axis.scale;
        if (coordinates_ == "align_corners")
            return axis.output == 1 ? 0 : x * (input - 1) / static_cast<double>(axis.output - 1);
        if (coordinates_ == "tf_crop_and_resize")
            return (input - 1) * (wanted == 1 ? (axis.start + axis.end) / 2
                                              : axis.start + x * (axis.end - axis.start) / (wanted - 1));
        if (coordinates_ == "pytorch_half_pixel" && axis.output == 1) return 0;
        const double shift = coordinates_ == "half_pixel_symmetric"
                                 ? input / 2 * (1 - static_cast<double>(axis.output) / wanted)
                                 : 0;
        return shift + (x + 0.5) / axis.scale - 0.5;
    }

    static std::int64_t inside(double index, const Scaling& axis) {
        return index > 0 ? static_cast<std::int64_t>(std::min(index, static_cast<double>(axis.input - 1)))
                         : 0;
    }

    Dims nearest(const Scaling& axis) const {
        Dims indices;
        for (std::int64_t i = 0; i < axis.output; ++i) {
            const double x = source_of(i, axis);
            indices.push_back(inside(rounding_ == "floor"               ? std::floor(x)
                                     : rounding_ == "ceil"              ? std::ceil(x)
                                     : rounding_ == "round_prefer_ceil" ? std::floor(x + 0.5)
                                                                        : std::ceil(x - 0.5),
                                     axis));
        }
        return indices;
    }

    double weight_at(double distance) const {
        const double d = std::abs(distance), a = layer_.real("cubic_coeff_a", -0.75);
        if (mode_ == "linear") return std::max(1 - d, 0.0);
        return d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : d < 2 ? a * (((d - 5) * d + 8) * d - 4) : 0;
    }

    Tensor interpolated(const Tensor& data, int axis, const Scaling& scaling) const {
        const double narrowing = layer_.flag("antialias") ? std::min(scaling.scale, 1.0) : 1;
        const auto reach = static_cast<std::size_t>(std::ceil((mode_ == "linear" ? 1 : 2) / narrowing));
        constexpr std::size_t most_taps = 256;
        if (2 * reach > most_taps) refuse("it would take {} taps, and may take {}", 2 * reach, most_taps);
        std::vector<Dims> indices(2 * reach);
        std::vector<std::vector<double>> weights(2 * reach);
        for (std::int64_t i = 0; i < scaling.output; ++i) {
            const double x = source_of(i, scaling);
            double total = 0;
            for (std::size_t tap = 0; tap < weights.size(); ++tap) {
                const double index =
                    std::floor(x) + 1 + static_cast<double>(tap) - static_cast<double>(reach);
                indices[tap].push_back(inside(index, scaling));
                const bool is_left_out =
                    layer_.flag("exclude_outside") && static_cast<double>(indices[tap].back()) != index;
                total += weights[tap].emplace_back(is_left_out ? 0 : weight_at((index - x) * narrowing));
            }
            for (std::vector<double>& tap : weights) tap.back() /= total != 0 ? total : 1;
        }
        std::optional<Tensor> sum;
        for (std::size_t tap = 0; tap < weights.size(); ++tap) {
            const Tensor term =
                times(selected(data, {{axis, indices[tap]}}),
                      along_axis(constant(data.type, {scaling.output}, weights[tap]), axis, data.rank()));
            sum = sum ? plus(*sum, term) : term;
        }
        return *sum;
    }

    Tensor extrapolated(const Tensor& data, int axis, const Scaling& scaling) const {
        std::vector<double> is_outside;
        for (std::int64_t i = 0; i < scaling.output; ++i) {
            const double x = source_of(i, scaling);
            is_outside.push_back(x < 0 || x > static_cast<double>(scaling.input - 1) ? 1 : 0);
        }
        return compute(
            "b ? c : a",
            {data, along_axis(constant(Type::boolean, {scaling.output}, is_outside), axis, data.rank()),
             layer_.operand("extrapolation_value", 0)});
    }

    const Layer& layer_;
    std::string mode_, coordinates_, rounding_;
};

}  // namespace

void add_resize_layers(LayerTable& table) {
    table["Resize"] = table["Upsample"] = [](const Layer& layer) { return Tensors{Resizer(layer).run()}; };
}

}  // namespace cloom::nn
