#pragma once

#include "base/shape.hpp"
#include "detail/routines.hpp"
#include "memory/storage.hpp"

#include <algorithm>
#include <array>

// What composites need to choose and to declare a whole kernel in place of a primitive.
namespace cloom::composite {

/// Most whole kernels take no bands. A plain tensor is left for the primitive to refuse.
inline bool suits_whole_kernel(const graph::Format& format, const DeviceLimits& limits) {
    return !format.shape.is_plain_tensor() && !exec::needs_bands(format, limits);
}

/// The shape that a primitive's `@size` gives.
inline Shape with_size(Shape shape, Size size) {
    shape.width = size.width;
    shape.height = size.height;
    if (size.height > 1) shape.kept_axes |= Shape::row_axis | Shape::column_axis;
    return shape;
}

/// The samples of a type that a CPU's vector holds.
inline int lanes_of(Type type, const DeviceLimits& limits) {
    return std::clamp(limits.vector_bytes, 16, 64) / static_cast<int>(size_of(type));
}

/// The rows of a CPU's tiles, of which so many lie side by side or in other images. Each tile starts up anew.
inline int tile_height(int rows, std::int64_t tiles_beside, const DeviceLimits& limits) {
    constexpr std::int64_t fewest_rows = 16;
    const auto bands =
        divide_up<std::int64_t>(limits.tuning.strips_per_unit * limits.compute_units, tiles_beside);
    return static_cast<int>(std::max(divide_up<std::int64_t>(rows, bands), fewest_rows));
}

/// The name of the prelude's function for a border.
inline const char* border_function(Border border) {
    constexpr std::array names{"border_reflect101", "border_reflect", "border_replicate", "border_wrap",
                               "border_constant"};
    return names.at(static_cast<std::size_t>(border));
}

}  // namespace cloom::composite
