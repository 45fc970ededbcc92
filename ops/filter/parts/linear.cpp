#include "filter/parts/linear.hpp"

#include "base/samples.hpp"
#include "exec/tables.hpp"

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
    return primitive::weigh(src, how.compiled_in ? Value(list) : exec::table_on(src.device(), list, type),
                            ksize, type, how.border, how.border_value);
}

Bounds bounds_of(Type type) {
    return {lowest_of(type), highest_of(type)};
}

}  // namespace

Image weighted_sum(const Image& src, const Weights& weights, Size ksize, const Filtering& how) {
    return weigh(src, weights, ksize,
                 accumulator(src.type(), after(bounds_of(src.type()), weights), how.headroom), how);
}

Image separable_sum(const Image& src, const Weights& across, const Weights& down, const Filtering& how) {
    Filtering pass = how;
    pass.headroom = 1;
    const Image rows = weighted_sum(src, across, {static_cast<int>(across.size()), 1}, pass);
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
