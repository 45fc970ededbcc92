#include "tensors/reductions.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "tensors/elementwise.hpp"
#include "tensors/selection.hpp"
#include "tensors/target.hpp"

#include <algorithm>
#include <numeric>

namespace cloom::nn {
namespace {

detail::WholeKernel folding_kernels(const Image& rows, std::optional<Fold> fold) {
    return kernels_on(rows, "reductions.cl",
                      fmt::format("Total={} FOLD={}", register_name(rows.type()),
                                  fold ? static_cast<int>(*fold) : static_cast<int>(Fold::max) + 1));
}

/// Kernels that do not go through `LOAD` cannot read f16.
Image in_registers(const Tensor& tensor, const Layout& layout) {
    return cloom::convert(rows_in(tensor, layout), register_of(Target::stored(tensor.type)));
}

Layout with_columns(const Tensor& tensor, const Axes& axes) {
    Layout layout = likely_layout(tensor);
    layout.rows.insert(layout.rows.end(), layout.columns.begin(), layout.columns.end());
    const auto is_chosen = [&](int axis) { return std::ranges::count(axes, axis) != 0; };
    layout.columns = layout.rows;
    std::erase_if(layout.rows, is_chosen);
    std::erase_if(layout.columns, std::not_fn(is_chosen));
    return layout;
}

Image reduce_across(const Image& rows, Fold fold) {
    constexpr int group_size = 64, reads_for_each = 16384;
    const Size size = size_of_rows(rows);
    const Type total = register_of(rows.type());
    const int each = Target::is_cpu() ? std::max(reads_for_each / size.width, 1) : 1,
              items = Target::is_cpu() ? 1 : group_size;
    detail::WholeKernel node = folding_kernels(rows, fold);
    const detail::Array from = node.fused_input("src", rows),
                        result = node.fused_result("dst", total, {1, size.height});
    node.launch("reduce_across", detail::work_groups(divide_up(size.height, each), 1, items), from, result,
                size, each, detail::LocalBytes{group_size * size_of(total)});
    return node.finish(result);
}

Image reduce_down(const Image& rows, Fold fold, int length, int inner) {
    const Size size{size_of_rows(rows).width, size_of_rows(rows).height / length};
    detail::WholeKernel node = folding_kernels(rows, fold);
    const detail::Array from = node.fused_input("src", rows),
                        result = node.fused_result("dst", register_of(rows.type()), size);
    const Runs runs(size, length);
    node.launch("reduce_down", runs.grid, from, result, size, runs.each, length, inner);
    return node.finish(result);
}

double fold_of_nothing(Fold fold, Type type) {
    const double least = is_float(type) ? -HUGE_VAL : lowest_of(type),
                 most = is_float(type) ? HUGE_VAL : highest_of(type);
    return fold == Fold::sum ? 0 : fold == Fold::product ? 1 : fold == Fold::min ? most : least;
}

}  // namespace

Tensor reduced(const Tensor& tensor, const Axes& axes, Fold fold) {
    Dims dims = tensor.dims;
    for (const int axis : axes) dims.at(static_cast<std::size_t>(axis)) = 1;
    if (tensor.count() == 0) return expanded(scalar(fold_of_nothing(fold, tensor.type), tensor.type), dims);
    const auto length = static_cast<int>(tensor.count() / count_of(dims));
    if (length == 1) return tensor;
    // If the axes are neighbours among the rows, as the pixels of a convolution's result are, nothing has to
    // move.
    const Layout own = likely_layout(tensor);
    const auto is_reduced = [&](int axis) { return dims[axis] != tensor.dims[axis]; };
    const auto first = std::ranges::find_if(own.rows, is_reduced),
               end = std::find_if_not(first, own.rows.end(), is_reduced);
    if (count_of(dims_along(tensor.dims, {first, end})) == length) {
        const auto inner = static_cast<int>(count_of(dims_along(dims, {end, own.rows.end()})));
        return on_device(reduce_down(rows_in(tensor, own), fold, length, inner), tensor.type, dims, own);
    }
    const Layout layout = with_columns(tensor, axes);
    return on_device(reduce_across(rows_in(tensor, layout), fold), tensor.type, dims, layout);
}

Tensor mean_along(const Tensor& tensor, const Axes& axes) {
    const auto count = static_cast<double>(count_of(dims_along(tensor.dims, axes)));
    return compute_unrounded("a / b",
                             {reduced(tensor, axes, Fold::sum),
                              scalar(count, is_float(tensor.type) ? register_of(tensor.type) : Type::i32)});
}

Exponentials::Exponentials(const Tensor& tensor, const Axes& axes)
    : max(reduced(tensor, axes, Fold::max)),
      sum(reduced(compute("exp(a - b)", {tensor, max}), axes, Fold::sum)) {}

Tensor softmax_along(const Tensor& tensor, const Axes& axes) {
    const Exponentials all(tensor, axes);
    return compute("exp(a - b) / c", {tensor, all.max, all.sum});
}

Tensor running_sum(const Tensor& tensor, int axis) {
    const Layout across = with_columns(tensor, {axis}), layout{across.columns, across.rows};
    const Image rows = rows_in(tensor, layout);
    const Size size = size_of_rows(rows);
    detail::WholeKernel node = folding_kernels(rows, Fold::sum);
    const detail::Array from = node.fused_input("src", rows),
                        result = node.fused_result("dst", register_of(rows.type()), size);
    const Runs runs({size.width, 1}, size.height);
    node.launch("sum_down", runs.grid, from, result, Size(size.width, 1), runs.each, size.height);
    return on_device(node.finish(result), tensor.type, tensor.dims, layout);
}

std::array<Tensor, 2> top_along(const Tensor& tensor, int axis, std::int64_t k, bool is_largest) {
    Dims dims = tensor.dims;
    if (k < 1 || k > dims.at(static_cast<std::size_t>(axis)))
        refuse_argument("k", "k must be 1 to {}, the length of axis {} of the shape {}, but is {}",
                        dims[axis], axis, describe_dims(dims), k);
    dims[axis] = k;
    const Layout layout = with_columns(tensor, {axis});
    const Image rows = in_registers(tensor, layout);
    const Size size = size_of_rows(rows), kept{static_cast<int>(k), size.height};
    // Hops of the golden ratio spread most evenly.
    auto hop = static_cast<int>(size.width * 0.618);
    while (std::gcd(hop, size.width) != 1) ++hop;
    detail::WholeKernel node = folding_kernels(rows, Fold::max);
    const detail::Array best = node.blank(rows.type(), kept), indices = node.blank(Type::i32, kept);
    const Runs runs(size, 8.0 * kept.width);
    node.launch("rank_samples", runs.grid, rows, size, runs.each, kept.width, hop, is_largest ? 1 : 0, best,
                indices);
    const std::vector<Image> results = node.finish({best, indices});
    return {on_device(results[0], tensor.type, dims, layout), on_device(results[1], Type::i32, dims, layout)};
}

Tensor scattered(const Tensor& data, const Tensor& indices, const Tensor& updates, std::optional<Fold> fold) {
    if (updates.type != data.type)
        refuse("the updates are {}, but the data is {}", name_of(updates.type), name_of(data.type));
    if (indices.count() == 0) return data;
    const Layout layout = natural_layout(data.rank()), one_row{{}, axes_from(0, indices.rank())};
    const Image rows = in_registers(data, layout);
    const auto count = static_cast<int>(indices.count());
    const int each = fold ? count : Target::is_cpu() ? 4096 : 1;
    detail::WholeKernel node = folding_kernels(rows, fold);
    const detail::Array result = node.copy_of(rows);
    node.launch("scatter_samples",
                each == 1 ? detail::Grid(count, 1) : detail::work_groups(divide_up(count, each), 1, 1),
                rows_in(cast(indices, Type::i32), one_row),
                in_registers(expanded(updates, indices.dims), one_row), count, each, size_of_rows(rows),
                result);
    return on_device(node.finish(result), data.type, data.dims, layout);
}

int axis_among(std::int64_t axis, int rank) {
    if (axis < -rank || axis >= rank) refuse_argument("axis", "there is no axis {} among {}", axis, rank);
    return static_cast<int>(axis < 0 ? axis + rank : axis);
}

}  // namespace cloom::nn
