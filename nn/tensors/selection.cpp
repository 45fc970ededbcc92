#include "tensors/selection.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"
#include "tensors/host.hpp"
#include "tensors/target.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace cloom::nn {
namespace {

/// Three of these, and any column, add up to a negative int.
constexpr Step outside{-(1 << 29), 0};
/// A CPU has a loop of its own for rows as short as a picture's pixels.
constexpr int longest_short_row = 4;

/// The offsets of all the places along some axes, in order.
std::vector<Step> offsets_along(const Tensor& tensor, const Picks& picks, std::span<const int> axes,
                                Step start = {}) {
    std::vector<Step> offsets{start};
    for (const int axis : axes) {
        const auto picked = picks.find(axis);
        const std::int64_t count = picked != picks.end() ? std::ssize(picked->second) : tensor.dims[axis];
        std::vector<Step> longer;
        longer.reserve(offsets.size() * static_cast<std::size_t>(count));
        for (const Step offset : offsets) {
            for (std::int64_t i = 0; i < count; ++i) {
                const std::int64_t index =
                    picked != picks.end() ? picked->second[static_cast<std::size_t>(i)] : i;
                longer.push_back(index < 0 || offset == outside ? outside
                                                                : offset + tensor.steps[axis] * index);
            }
        }
        offsets = std::move(longer);
    }
    return offsets;
}

Dims dims_after(const Tensor& tensor, const Picks& picks) {
    Dims dims = tensor.dims;
    for (const auto& [axis, indices] : picks) dims.at(static_cast<std::size_t>(axis)) = std::ssize(indices);
    check_dims(dims);
    return dims;
}

std::vector<std::byte> select_on_host(const Tensor& tensor, const Picks& picks, const Layout& layout,
                                      double fill) {
    const std::size_t size = size_of(tensor.type);
    std::vector<std::byte> bytes(static_cast<std::size_t>(count_of(dims_after(tensor, picks))) * size);
    if (bytes.empty()) return bytes;
    std::array<std::byte, 8> filler{};
    store_sample(tensor.type, fill, filler.data());
    const std::vector<Step> columns = offsets_along(tensor, picks, layout.columns);
    std::byte* next = bytes.data();
    for (const Step row : offsets_along(tensor, picks, layout.rows, tensor.origin)) {
        for (const Step column : columns) {
            const bool is_fill = row == outside || column == outside;
            const std::byte* from =
                is_fill ? filler.data()
                        : &tensor.host->bytes[static_cast<std::size_t>(row.x + column.x) * size];
            // A copy of a known size is one instruction, and weights have this size.
            size == 4 ? std::memcpy(next, from, 4) : std::memcpy(next, from, size);
            next += size;
        }
    }
    return bytes;
}

Image table_of(const std::vector<Step>& offsets) {
    std::vector<int> pairs;
    for (const Step offset : offsets)
        pairs.insert(pairs.end(), {static_cast<int>(offset.x), static_cast<int>(offset.y)});
    return Image(pairs, Target::device());
}

Image upload(const std::vector<std::byte>& bytes, Type type, Size size) {
    return Image(ConstView{bytes.data(), type, {size.width, size.height}}, Target::device());
}

Image select_on_device(const Tensor& tensor, const Picks& picks, const Layout& layout, double fill) {
    const Dims dims = dims_after(tensor, picks);
    const Size size = size_in(dims, layout);
    const Image& source = *tensor.rows;
    // Two tables of about its square root stand for one with an entry for each row.
    std::size_t split = layout.rows.size();
    for (std::int64_t inner = 1; inner * inner < size.height;) inner *= dims[layout.rows[--split]];
    const std::vector<Step> inner = offsets_along(tensor, picks, std::span(layout.rows).subspan(split));
    const std::vector<Step> outer =
        offsets_along(tensor, picks, std::span(layout.rows).first(split), tensor.origin);
    const std::vector<Step> columns = offsets_along(tensor, picks, layout.columns);
    const bool has_fill =
        std::ranges::any_of(picks, [](const auto& each) { return std::ranges::min(each.second) < 0; });
    const bool is_in_runs = std::ranges::all_of(
        columns, [&](const Step& each) { return each == Step{&each - columns.data(), 0}; });
    const int short_row = Target::is_cpu() && size.width <= longest_short_row ? size.width : 0;
    detail::WholeKernel node = kernels_on(
        source, "selection.cl",
        fmt::format("HAS_FILL={:d} IS_IN_RUNS={:d} SHORT_ROW={}", has_fill, is_in_runs, short_row));
    const Runs runs(size);
    const detail::Array from = node.fused_input("src", source),
                        result = node.fused_result("dst", source.type(), size);
    const Type entry = register_of(source.type());
    node.launch("select_samples", runs.grid, from, result, size, runs.each, table_of(outer), table_of(inner),
                static_cast<int>(inner.size()), table_of(columns),
                upload(scalar(fill, entry).host->bytes, entry, 1));
    return node.finish(result);
}

Image uploaded(const Tensor& tensor, const Layout& layout) {
    const Size size = size_in(tensor.dims, layout);
    const Type type = Target::stored(tensor.type);
    std::string key = fmt::format("{} {} {} {}", name_of(type), tensor.origin.x, size.width, size.height);
    for (const Axes* axes : {&layout.rows, &layout.columns}) {
        for (const int axis : *axes) key += fmt::format(" {}x{}", tensor.dims[axis], tensor.steps[axis].x);
    }
    for (auto [known, end] = tensor.host->uploads.equal_range(key); known != end; ++known) {
        if (known->second.device() == Target::device()) return known->second;
    }
    const Tensor stored = type == tensor.type ? tensor : constant(type, tensor.dims, numbers_of(tensor));
    return tensor.host->uploads.emplace(key, upload(bytes_in(stored, layout), type, size))->second;
}

}  // namespace

Tensor selected(const Tensor& tensor, const Picks& picks, double fill) {
    const Dims dims = dims_after(tensor, picks);
    if (tensor.is_constant() || count_of(dims) == 0)
        return constant(tensor.type, dims,
                        select_on_host(tensor, picks, natural_layout(tensor.rank()), fill));
    Layout layout = likely_layout(tensor);
    for (const auto& picked : picks) layout = including(layout, picked.first);
    return on_device(select_on_device(tensor, picks, layout, fill), tensor.type, dims, layout);
}

Image rows_in(const Tensor& tensor, const Layout& layout) {
    if (tensor.is_constant()) return uploaded(tensor, layout);
    return lies_in(tensor, layout) ? *tensor.rows : select_on_device(tensor, {}, layout, 0);
}

Image stored_rows(const Tensor& tensor, const Layout& layout) {
    return cloom::convert(rows_in(tensor, layout), Target::stored(tensor.type));
}

std::vector<std::byte> bytes_in(const Tensor& tensor, const Layout& layout) {
    return select_on_host(tensor, {}, layout, 0);
}

Tensor reshaped(const Tensor& tensor, const Dims& dims) {
    check_dims(dims);
    if (count_of(dims) != tensor.count())
        refuse("a tensor of shape {} cannot take the shape {}", describe_dims(tensor.dims),
               describe_dims(dims));
    if (std::optional<Tensor> view = viewed_as(tensor, dims)) return *view;
    if (tensor.is_constant())
        return constant(tensor.type, dims, bytes_in(tensor, natural_layout(tensor.rank())));
    // The columns are the fewest last axes at which both shapes have a border between two axes.
    const auto rank = static_cast<int>(dims.size());
    int old_split = tensor.rank(), new_split = rank;
    for (std::int64_t old_width = 1, new_width = 1; old_width != new_width || old_width == 1;) {
        if (old_width <= new_width) {
            old_width *= tensor.dims[--old_split];
        } else {
            new_width *= dims[--new_split];
        }
    }
    return on_device(rows_in(tensor, {axes_from(0, old_split), axes_from(old_split, tensor.rank())}),
                     tensor.type, dims, {axes_from(0, new_split), axes_from(new_split, rank)});
}

Tensor from_image(const Image& image) {
    const Shape& given = image.shape();
    const Dims dims = given.dims();
    if (count_of(dims) == 0) return constant(image.type(), dims, std::vector<double>());
    check_dims(dims);
    const Layout layout = natural_layout(static_cast<int>(dims.size()));
    const Size size = size_in(dims, layout);
    const Shape rows{size.width, size.height};
    return on_device(given == rows ? image : detail::reshaped(image, rows), image.type(), dims, layout);
}

Image to_image(const Tensor& tensor) {
    const Image rows = cloom::convert(rows_in(tensor, natural_layout(tensor.rank())),
                                      tensor.type == Type::i64 ? Target::stored(tensor.type) : tensor.type);
    return rows.shape().dims() == tensor.dims ? rows : detail::reshaped(rows, Shape::from_dims(tensor.dims));
}

}  // namespace cloom::nn
