#include "base/shape.hpp"

#include "base/fail.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace cloom {
namespace {

/// Far past any memory, yet low enough that no count of bytes overflows.
constexpr std::int64_t most_pixels = std::int64_t{1} << 48;

Shape plain_tensor(std::span<const std::int64_t> dims) {
    Shape shape;
    if (dims.size() > shape.tensor_dims.size())
        refuse("a tensor has at most {} axes, but this one's shape is ({})", shape.tensor_dims.size(),
               fmt::join(dims, ", "));
    for (const std::int64_t length : dims) {
        if (length < 1 || length > most_pixels / shape.samples())
            refuse("a tensor has 1 to 2^48 elements, but this one's shape is ({})", fmt::join(dims, ", "));
        shape.height *= std::exchange(shape.width, length);
    }
    shape.tensor_rank = static_cast<int>(dims.size());
    std::ranges::copy(dims, shape.tensor_dims.begin());
    return shape;
}

void check_channels(std::int64_t channels) {
    if (channels < 1 || channels > 4) refuse("an image has 1 to 4 channels, but this one has {}", channels);
}

}  // namespace

Shape Shape::from_dims(std::span<const std::int64_t> dims) {
    if (dims.empty() || dims.size() > 4 || (dims.size() > 2 && dims.back() > 4)) return plain_tensor(dims);
    if (dims.size() == 1) return {dims[0], 1, 1, 1, column_axis};
    if (dims.size() == 2) return {dims[1], dims[0]};
    check_channels(dims.back());
    const auto channels = static_cast<int>(dims.back());
    if (dims.size() == 4) {
        return {dims[2], dims[1], channels, dims[0], batch_axis | row_axis | column_axis | channel_axis};
    }
    // (h, w, 3) turned gray is (h, w), as in OpenCV, but (h, w, 1) keeps the axis that it came with.
    return {dims[1], dims[0], channels, 1, row_axis | column_axis | (channels == 1 ? channel_axis : 0U)};
}

std::vector<std::int64_t> Shape::dims() const {
    if (is_plain_tensor()) return {tensor_dims.begin(), tensor_dims.begin() + tensor_rank};
    if (planes > 0 && channels == 1 && batch % planes == 0) return {batch / planes, planes, height, width};
    std::vector<std::int64_t> result;
    const auto add = [&](std::int64_t length, bool kept) {
        if (length != 1 || kept) result.push_back(length);
    };
    add(batch, (kept_axes & batch_axis) != 0);
    add(height, (kept_axes & row_axis) != 0);
    add(width, (kept_axes & column_axis) != 0);
    // A batch of gray pictures needs all four axes, or it would read back as one picture.
    add(channels, (kept_axes & channel_axis) != 0 || result.size() == 3 || result.empty());
    return result;
}

bool same_extent(const Shape& a, const Shape& b) {
    return a.width == b.width && a.height == b.height && a.batch == b.batch &&
           a.tensor_rank == b.tensor_rank && a.tensor_dims == b.tensor_dims;
}

bool is_empty_list(const Shape& shape) {
    return shape.height == 0 && shape.width >= 1 && shape.width <= INT32_MAX && shape.channels == 1 &&
           shape.batch == 1;
}

void check_shape(const Shape& shape) {
    check_channels(shape.channels);
    if (shape.width < 1 || shape.height < 1 || shape.batch < 1) {
        refuse("an image needs at least one pixel, but this one is {}", describe(shape));
    }
    if (shape.width > most_pixels / shape.height / shape.batch) {
        refuse("an image may have 2^48 pixels, but this one is {}", describe(shape));
    }
}

std::string describe(const Shape& shape) {
    if (shape.is_plain_tensor()) return fmt::format("a tensor of shape ({})", fmt::join(shape.dims(), ", "));
    return fmt::format("{}{}x{}, {} channel{}", shape.batch != 1 ? fmt::format("{} of ", shape.batch) : "",
                       shape.width, shape.height, shape.channels, shape.channels == 1 ? "" : "s");
}

}  // namespace cloom
