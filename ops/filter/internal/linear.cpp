#include "filter/internal/linear.hpp"

#include "api/operators/tables.hpp"
#include "base/fail.hpp"
#include "graph/arguments.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cloom::composite {
namespace {

/// The values that a sum can take.
struct Bounds {
    double low;
    double high;
};

Bounds after(const Bounds& input, const Weights& weights) {
    Bounds sum{0, 0};
    for (const double weight : weights) {
        sum.low += weight * (weight < 0 ? input.high : input.low);
        sum.high += weight * (weight < 0 ? input.low : input.high);
    }
    return sum;
}

Type accumulator(Type input, const Bounds& sum, int headroom) {
    if (is_float(input)) return register_of(input);
    for (const Type type : {Type::u16, Type::i16, Type::i32, Type::u32, Type::i64}) {
        if (sum.low * headroom >= lowest_of(type) && sum.high * headroom <= highest_of(type)) return type;
    }
    return Type::f32;
}

Image weigh(const Image& src, const Weights& weights, Size ksize, Type type, const Filtering& how) {
    const List list{weights};
    if (how.in_floats && !is_float(type)) type = Type::f32;
    return primitive::weigh(src,
                            how.compiled_in ? ImageOrNumbers(list) : exec::table_on(src.device(), list, type),
                            ksize, anchor_in(ksize, how.anchor), type, how.border, how.border_value);
}

Bounds bounds_of(Type type) {
    return {lowest_of(type), highest_of(type)};
}

}  // namespace

Size anchor_in(Size ksize, Size anchor) {
    if (anchor.width >= ksize.width || anchor.height >= ksize.height)
        refuse_argument("anchor", "the anchor [{}, {}] lies outside a window of {}x{}", anchor.width,
                        anchor.height, ksize.width, ksize.height);
    return {anchor.width < 0 ? ksize.width / 2 : anchor.width,
            anchor.height < 0 ? ksize.height / 2 : anchor.height};
}

Size window_of(const char* name, const Shape& shape) {
    if (shape.channels != 1 || std::max(shape.width, shape.height) > 4095)
        refuse_argument(name, "{} must be up to 4095 rows of up to 4095 numbers", name);
    return {static_cast<int>(shape.width), static_cast<int>(shape.height)};
}

Size window_of(const char* name, const List& rows) {
    return window_of(name, graph::shape_of(rows));
}

bool needs_integers(Type input, Type result, const Weights& across, const Weights& down) {
    constexpr double exact_in_f32 = 0x1p24;
    double largest = std::max(-lowest_of(input), highest_of(input));
    for (const Weights* weights : {&across, &down}) {
        double total = 0;
        for (const double weight : *weights) {
            if (weight != std::floor(weight) || !(std::abs(weight) < exact_in_f32)) return false;
            total += std::abs(weight);
        }
        largest *= std::max(total, 1.0);
    }
    return !is_float(input) && (largest > exact_in_f32 || (outgrows_f32(result) && !is_float(result)));
}

Image for_float_sums(const Image& src) {
    return size_of(src.type()) <= 2 && !is_float(src.type()) ? src : in_floats(src);
}

Image in_floats(const Image& src) {
    return cloom::convert(src, outgrows_f32(src.type()) ? Type::f64 : Type::f32);
}

Image box_sum(const Image& src, Size ksize, const Filtering& how) {
    const auto [left, top] = anchor_in(ksize, how.anchor);
    const auto type_for = [&](double count) {
        return accumulator(src.type(), after(bounds_of(src.type()), {count}), 1);
    };
    const Image rows = primitive::line_sum(src, {left, 0}, {ksize.width - 1 - left, 0}, type_for(ksize.width),
                                           how.border, how.border_value);
    return primitive::line_sum(rows, {0, top}, {0, ksize.height - 1 - top},
                               type_for(ksize.width * ksize.height), how.border,
                               narrow_to(src.type(), how.border_value) * ksize.width);
}

Image weighted_sum(const Image& src, const Weights& weights, Size ksize, const Filtering& how) {
    return weigh(src, weights, ksize,
                 accumulator(src.type(), after(bounds_of(src.type()), weights), how.headroom), how);
}

Image separable_sum(const Image& src, const Weights& across, const Weights& down, const Filtering& how) {
    Filtering pass = how;
    pass.headroom = 1;
    const Size anchor =
        anchor_in({static_cast<int>(across.size()), static_cast<int>(down.size())}, how.anchor);
    pass.anchor = {anchor.width, 0};
    const Image rows = weighted_sum(src, across, {static_cast<int>(across.size()), 1}, pass);
    pass.anchor = {0, anchor.height};
    // Above the image, the first pass would have summed a row of the constant.
    pass.border_value =
        narrow_to(src.type(), how.border_value) * std::accumulate(across.begin(), across.end(), 0.0);
    const Bounds bounds = after(after(bounds_of(src.type()), across), down);
    return weigh(rows, down, {1, static_cast<int>(down.size())},
                 accumulator(rows.type(), bounds, how.headroom), pass);
}

Weights derivative_weights(int order, int ksize) {
    Weights weights{1};
    for (int step = 1; step < ksize; ++step) {
        const double sign = step <= order ? -1 : 1;
        weights.push_back(0);
        for (std::size_t i = weights.size() - 1; i > 0; --i) weights[i] = weights[i - 1] + sign * weights[i];
        weights[0] *= sign;
    }
    return weights;
}

}  // namespace cloom::composite
