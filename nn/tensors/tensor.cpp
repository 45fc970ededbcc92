#include "tensors/tensor.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"

#include <algorithm>
#include <numeric>

namespace cloom::nn {
namespace {

std::vector<Step> steps_in(const Dims& dims, const Layout& layout) {
    std::vector<Step> steps(dims.size());
    for (auto [axes, step] : {std::pair(layout.rows, Step{0, 1}), std::pair(layout.columns, Step{1, 0})}) {
        for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
            steps[*axis] = step;
            step = step * dims[*axis];
        }
    }
    return steps;
}

/// Its axes that are longer than 1, as its steps order them.
Layout order_of_steps(const Tensor& tensor) {
    Axes axes = axes_from(0, tensor.rank());
    std::erase_if(axes, [&](int axis) { return tensor.dims[axis] == 1; });
    std::ranges::stable_sort(axes, std::greater(), [&](int axis) {
        return std::pair(std::abs(tensor.steps[axis].y), std::abs(tensor.steps[axis].x));
    });
    Layout layout;
    for (const int axis : axes) (tensor.steps[axis].x != 0 ? layout.columns : layout.rows).push_back(axis);
    return layout;
}

}  // namespace

void check_dims(const Dims& dims) {
    constexpr std::size_t most_axes = 16;
    double count = 1;
    for (const std::int64_t length : dims)
        count *= length < 0 ? HUGE_VAL : static_cast<double>(std::max<std::int64_t>(length, 1));
    if (dims.size() > most_axes || count >= 0x1p31)
        refuse(
            "a tensor of a network has up to {} axes and fewer than 2^31 samples, but one has the shape {}",
            most_axes, describe_dims(dims));
}

Axes axes_from(int first, int end) {
    Axes axes(static_cast<std::size_t>(std::max(end - first, 0)));
    std::iota(axes.begin(), axes.end(), first);
    return axes;
}

Dims dims_along(const Dims& dims, const Axes& axes) {
    Dims lengths;
    for (const int axis : axes) lengths.push_back(dims.at(static_cast<std::size_t>(axis)));
    return lengths;
}

Layout natural_layout(int rank) {
    return {axes_from(0, rank - 1), axes_from(std::max(rank - 1, 0), rank)};
}

Layout channels_last(int rank) {
    Layout layout{axes_from(1, rank), {1}};
    layout.rows.at(0) = 0;
    return layout;
}

Layout including(Layout layout, int axis) {
    if (std::ranges::count(layout.rows, axis) + std::ranges::count(layout.columns, axis) == 0)
        layout.rows.insert(layout.rows.begin(), axis);
    return layout;
}

Size size_in(const Dims& dims, const Layout& layout) {
    if (count_of(dims) == 0)
        refuse("the device holds no empty tensors, but one has the shape {}", describe_dims(dims));
    return {static_cast<int>(count_of(dims_along(dims, layout.columns))),
            static_cast<int>(count_of(dims_along(dims, layout.rows)))};
}

bool lies_in(const Tensor& tensor, const Layout& layout) {
    if (!tensor.rows || tensor.origin != Step()) return false;
    const std::vector<Step> steps = steps_in(tensor.dims, layout);
    for (int axis = 0; axis < tensor.rank(); ++axis) {
        if (tensor.dims[axis] > 1 && tensor.steps[axis] != steps[axis]) return false;
    }
    const Shape& shape = tensor.rows->shape();
    return shape.width == count_of(dims_along(tensor.dims, layout.columns)) &&
           shape.height == count_of(dims_along(tensor.dims, layout.rows));
}

std::optional<Layout> own_layout(const Tensor& tensor) {
    const Layout layout = order_of_steps(tensor);
    return lies_in(tensor, layout) ? std::optional(layout) : std::nullopt;
}

Layout likely_layout(const Tensor& tensor) {
    Layout layout = order_of_steps(tensor);
    if (tensor.rows && !layout.columns.empty()) return layout;
    if (lies_in(tensor, layout)) return layout;
    int last = tensor.rank();
    while (last > 1 && tensor.dims[last - 1] == 1) --last;
    return natural_layout(last);
}

Tensor constant(Type type, const Dims& dims, std::vector<std::byte> bytes) {
    return {type,
            dims,
            steps_in(dims, {{}, axes_from(0, static_cast<int>(dims.size()))}),
            {},
            std::make_shared<const HostArray>(HostArray{std::move(bytes)}),
            {}};
}

Tensor constant(Type type, const Dims& dims, const std::vector<double>& numbers) {
    const std::size_t size = size_of(type);
    std::vector<std::byte> bytes(numbers.size() * size);
    for (std::size_t i = 0; i < numbers.size(); ++i) store_sample(type, numbers[i], &bytes[i * size]);
    return constant(type, dims, std::move(bytes));
}

Tensor scalar(double number, Type type) {
    return constant(type, {}, std::vector{number});
}

Tensor counting(std::int64_t length, int axis, int rank, std::int64_t step) {
    Dims dims(static_cast<std::size_t>(rank), 1);
    dims.at(static_cast<std::size_t>(axis)) = length;
    std::vector<double> numbers;
    for (std::int64_t i = 0; i < length; ++i) numbers.push_back(static_cast<double>(i * step));
    return constant(Type::i64, dims, numbers);
}

Tensor on_device(Image rows, Type type, const Dims& dims, const Layout& layout) {
    return {type, dims, steps_in(dims, layout), {}, nullptr, std::move(rows)};
}

Tensor transposed(const Tensor& tensor, const Axes& order) {
    if (!std::ranges::is_permutation(order, axes_from(0, tensor.rank())))
        refuse("the new order of the axes does not fit the shape {}", describe_dims(tensor.dims));
    Tensor result = tensor;
    result.dims = dims_along(tensor.dims, order);
    std::ranges::transform(order, result.steps.begin(), [&](int axis) { return tensor.steps[axis]; });
    return result;
}

Tensor expanded(const Tensor& tensor, const Dims& dims) {
    check_dims(dims);
    Tensor result = tensor;
    const std::size_t added = dims.size() - std::min(dims.size(), tensor.dims.size());
    result.dims.insert(result.dims.begin(), added, 1);
    result.steps.insert(result.steps.begin(), added, Step());
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
        if (result.dims[axis] != 1) continue;
        result.dims[axis] = dims[axis];
        result.steps[axis] = {};
    }
    if (result.dims != dims)
        refuse("the shape {} does not broadcast to {}", describe_dims(tensor.dims), describe_dims(dims));
    return result;
}

Tensor sliced(Tensor tensor, int axis, std::int64_t first, std::int64_t count, std::int64_t step) {
    std::int64_t& length = tensor.dims.at(static_cast<std::size_t>(axis));
    const auto is_inside = [&](std::int64_t index) { return index >= 0 && index < length; };
    if (count < 0 ||
        (count > 0 && (!is_inside(first) || count > length || !is_inside(first + (count - 1) * step))))
        refuse("{} samples from index {} on do not fit axis {} of the shape {}", count, first, axis,
               describe_dims(tensor.dims));
    length = count;
    tensor.origin = tensor.origin + tensor.steps[axis] * first;
    tensor.steps[axis] = tensor.steps[axis] * (count > 1 ? step : 0);
    return tensor;
}

std::optional<Tensor> viewed_as(const Tensor& tensor, const Dims& dims) {
    Tensor result = tensor;
    result.dims = dims;
    result.steps.assign(dims.size(), Step());
    if (tensor.count() == 0) return result;
    // From the last axis on, `run` is how many samples lie `step` apart that no new axis has taken yet.
    std::int64_t run = 1;
    Step step;
    int old = tensor.rank();
    for (std::size_t axis = dims.size(); axis-- > 0;) {
        while (run % dims[axis] != 0) {
            if (tensor.dims[--old] == 1) continue;
            if (run == 1) step = tensor.steps[old];
            if (tensor.steps[old] != step * run) return std::nullopt;
            run *= tensor.dims[old];
        }
        result.steps[axis] = step;
        step = step * dims[axis];
        run /= dims[axis];
    }
    return result;
}

Dims common_dims(const Tensors& tensors) {
    Dims all;
    for (const Tensor& tensor : tensors) {
        const std::optional<Dims> both = detail::broadcast_dims(all, tensor.dims);
        if (!both)
            refuse("the shapes {} and {} do not broadcast", describe_dims(all), describe_dims(tensor.dims));
        all = *both;
    }
    check_dims(all);
    return all;
}

}  // namespace cloom::nn
