#include "base/fail.hpp"
#include "tensors/selection.hpp"
#include "tensors/target.hpp"

#include <algorithm>
#include <cstring>

namespace cloom::nn {
namespace {

Tensor concatenate_on_host(const Tensors& parts, int axis, const Dims& dims) {
    const Layout layout{axes_from(0, axis), axes_from(axis, static_cast<int>(dims.size()))};
    const auto rows = static_cast<std::size_t>(count_of(dims_along(dims, layout.rows)));
    std::vector<std::byte> all(static_cast<std::size_t>(count_of(dims)) * size_of(parts[0].type));
    std::size_t start = 0;
    for (const Tensor& part : parts) {
        const std::vector<std::byte> bytes = bytes_in(part, layout);
        const std::size_t length = bytes.size() / rows;
        for (std::size_t row = 0; row < rows; ++row)
            std::memcpy(&all[row * (all.size() / rows) + start], &bytes[row * length], length);
        start += length;
    }
    return constant(parts[0].type, dims, std::move(all));
}

Tensor concatenate_on_device(const Tensors& parts, int axis, const Dims& dims) {
    Layout layout =
        including(likely_layout(std::ranges::max(
                      parts, {}, [](const Tensor& part) { return part.rows ? part.count() : 0; })),
                  axis);
    // Each part must be a run of the columns, so the axes before its own become rows.
    if (const auto own = std::ranges::find(layout.columns, axis); own != layout.columns.end()) {
        layout.rows.insert(layout.rows.end(), layout.columns.begin(), own);
        layout.columns.erase(layout.columns.begin(), own);
    }
    const bool is_across = std::ranges::count(layout.columns, axis) != 0;
    const Axes& own = is_across ? layout.columns : layout.rows;
    const auto inner =
        static_cast<int>(count_of(dims_along(dims, {std::ranges::find(own, axis) + 1, own.end()})));
    const Image first = stored_rows(parts[0], layout);
    // The samples are only moved, so they go as integers of their size.
    constexpr std::array bits_of_size{"", "uchar", "ushort", "", "uint", "", "", "", "uint2"};
    detail::WholeKernel node = kernels_on(first, "selection.cl", "", bits_of_size.at(size_of(first.type())));
    const detail::Array result = node.blank(first.type(), size_in(dims, layout));
    int start = 0;
    for (const Tensor& part : parts) {
        const Image rows = &part == parts.data() ? first : stored_rows(part, layout);
        const int length = static_cast<int>(part.dims[axis]) * inner;
        const Runs runs(size_of_rows(rows));
        node.launch("place_part", runs.grid, rows, result, size_of_rows(rows), runs.each,
                    is_across ? Size(1) : Size(length, static_cast<int>(dims[axis]) * inner),
                    is_across ? Size(start, 0) : Size(0, start));
        start += length;
    }
    return on_device(node.finish(result), parts[0].type, dims, layout);
}

}  // namespace

Tensor concatenated(Tensors parts, int axis) {
    const Tensor first = parts.at(0);
    Dims dims = first.dims;
    std::int64_t length = 0;
    for (const Tensor& part : parts) {
        if (part.rank() == first.rank()) length += dims.at(static_cast<std::size_t>(axis)) = part.dims[axis];
        if (part.dims != dims || part.type != first.type)
            refuse("{} of shape {} and {} of shape {} cannot be joined along axis {}", name_of(first.type),
                   describe_dims(first.dims), name_of(part.type), describe_dims(part.dims), axis);
    }
    dims[axis] = length;
    check_dims(dims);
    std::erase_if(parts, [](const Tensor& part) { return part.count() == 0; });
    if (parts.size() < 2) return parts.empty() ? constant(first.type, dims, std::vector<double>()) : parts[0];
    return std::ranges::all_of(parts, &Tensor::is_constant) ? concatenate_on_host(parts, axis, dims)
                                                            : concatenate_on_device(parts, axis, dims);
}

}  // namespace cloom::nn
