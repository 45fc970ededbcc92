#include "base/shape.hpp"

#include "base/fail.hpp"

namespace cloom {
namespace {

void check_channels(std::int64_t channels) {
    if (channels < 1 || channels > 4) refuse("an image has 1 to 4 channels, but this one has {}", channels);
}

}  // namespace

Shape Shape::from_dims(std::span<const std::int64_t> dims) {
    if (dims.empty() || dims.size() > 4) {
        refuse("an array's shape must be (n), (h, w), (h, w, c) or (n, h, w, c), but is ({})",
               fmt::join(dims, ", "));
    }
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
    return a.width == b.width && a.height == b.height && a.batch == b.batch;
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
    // Far past any memory, yet low enough that no count of bytes overflows.
    constexpr std::int64_t most_pixels = std::int64_t{1} << 48;
    if (shape.width > most_pixels / shape.height / shape.batch) {
        refuse("an image may have 2^48 pixels, but this one is {}", describe(shape));
    }
}

std::string describe(const Shape& shape) {
    return fmt::format("{}{}x{}, {} channel{}", shape.batch != 1 ? fmt::format("{} of ", shape.batch) : "",
                       shape.width, shape.height, shape.channels, shape.channels == 1 ? "" : "s");
}

}  // namespace cloom
