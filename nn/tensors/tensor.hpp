#pragma once

#include "detail/products.hpp"

#include <map>

// A network's values are views of arrays, as NumPy's are. Transposing, slicing and broadcasting change only
// the view, so a layer's result stays in the layout that suits its kernel, and samples move only when a layer
// needs another.
namespace cloom::nn {

using detail::count_of, detail::describe_dims, detail::Dims;

/// A distance in an array, in columns and rows. An array on the host is one row.
struct Step {
    std::int64_t x = 0, y = 0;

    Step operator+(Step other) const { return {x + other.x, y + other.y}; }
    Step operator*(std::int64_t count) const { return {x * count, y * count}; }
    bool operator==(const Step&) const = default;
};

/// Samples on the host, such as weights and shapes.
struct HostArray {
    std::vector<std::byte> bytes;
    /// The views of it that have gone to a device, each by a key that describes it.
    mutable std::multimap<std::string, Image> uploads = {};
};

struct Tensor {
    /// As the model has it. An array on the device may hold its samples in another.
    Type type = Type::f32;
    Dims dims;
    /// From one sample to the next along each axis, and to the first sample.
    std::vector<Step> steps;
    Step origin;
    /// It has one of these two. An image has one channel and no batch.
    std::shared_ptr<const HostArray> host;
    std::optional<Image> rows;

    int rank() const { return static_cast<int>(dims.size()); }
    std::int64_t count() const { return count_of(dims); }
    bool is_constant() const { return host != nullptr; }
};

using Tensors = std::vector<Tensor>;
using Axes = std::vector<int>;

/// How a tensor lies in an array with no gaps. Each list has its slowest axis first, and may leave out axes
/// of length 1.
struct Layout {
    Axes rows, columns;
};

/// Throws unless the lengths are from 0 on, and come to at most 2^31 samples.
void check_dims(const Dims& dims);

/// The axes from `first` up to `end`.
Axes axes_from(int first, int end);

Dims dims_along(const Dims& dims, const Axes& axes);

/// NumPy's order, with the last axis as the columns.
Layout natural_layout(int rank);

/// Each pixel of an NCHW tensor is a row of its channels.
Layout channels_last(int rank);

/// The layout in which the tensor is all of its array on the device; nothing if there is none.
std::optional<Layout> own_layout(const Tensor& tensor);

/// A layout in which its columns stay columns, so that copying it there reads whole runs.
Layout likely_layout(const Tensor& tensor);

/// The layout, with the axis in it even if its length was 1.
Layout including(Layout layout, int axis);

/// The columns and rows of an array. Throws if it has none, since a device holds no empty array.
Size size_in(const Dims& dims, const Layout& layout);

bool lies_in(const Tensor& tensor, const Layout& layout);

Tensor constant(Type type, const Dims& dims, std::vector<std::byte> bytes);
Tensor constant(Type type, const Dims& dims, const std::vector<double>& numbers);
Tensor scalar(double number, Type type);
/// 0, 1, 2 and so on along one axis of `rank`, times `step`, as i64.
Tensor counting(std::int64_t length, int axis, int rank, std::int64_t step = 1);

Tensor on_device(Image rows, Type type, const Dims& dims, const Layout& layout);

Tensor transposed(const Tensor& tensor, const Axes& order);
/// Throws unless it broadcasts to the shape.
Tensor expanded(const Tensor& tensor, const Dims& dims);
Tensor sliced(Tensor tensor, int axis, std::int64_t first, std::int64_t count, std::int64_t step = 1);
/// Nothing if no view of its array has that shape.
std::optional<Tensor> viewed_as(const Tensor& tensor, const Dims& dims);

/// The shape that all broadcast to. Throws if there is none.
Dims common_dims(const Tensors& tensors);

}  // namespace cloom::nn
