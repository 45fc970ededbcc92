#include "layout/internal/turns.hpp"

#include "base/shape.hpp"
#include "layout/internal/extent.hpp"
#include "layout/internal/whole_kernels.hpp"
#include "opdef/slots.hpp"
#include "plan/plan.hpp"

#include <algorithm>

namespace cloom::composite {

namespace {

Shape turned_shape(const Image& src) {
    Shape shape = src.shape();
    std::swap(shape.width, shape.height);
    return shape;
}

Image finish_turning(detail::WholeKernel& node, const char* kernel, const detail::Grid& grid,
                     const Image& src, Size step, const auto&... more) {
    const detail::Array from = node.fused_input("src", src),
                        result = node.fused_result("dst", {src.type(), turned_shape(src)});
    node.launch(kernel, grid, from, extent_of(src), step, result, more...);
    return node.finish(result);
}

Image in_squares(const Image& src, Size step) {
    constexpr int strip = 8;
    const Size size = extent_of(src);
    const int channels = src.shape().channels, side = size_of(src.type()) == 1 && channels < 4 ? 8 : 4;
    detail::WholeKernel node(
        src, {core::kernel_source("turn_squares.cl")},
        fmt::format("Sample={} CHANNELS={} SIDE={}", opdef::c_name(src.type()), channels, side));
    node.move_runs_of(side);
    return finish_turning(
        node, "turn_squares",
        {strip * divide_up(size.height, side), divide_up(size.width, strip * side), side * side}, src, step);
}

/// Gives nothing on a device whose local memory is too small or too slow.
std::optional<Image> in_local_memory(const Image& src, Size step, const DeviceLimits& limits) {
    const int side = size_of(src.type()) == 1 ? 64 : 32, group = 256;
    const std::size_t bytes = 4 * size_of(src.type()) * side * (side + 1);
    if (!plan::prefers_tiles(limits) || size_of(src.type()) > 4 || bytes > limits.local_memory_bytes)
        return {};
    const Size size = extent_of(src);
    detail::WholeKernel node(src, {core::kernel_source("turn_shared.cl")},
                             fmt::format("Sample={0} Pixel={0}4 SIDE={1}", opdef::c_name(src.type()), side));
    node.move_runs_of(4);
    return finish_turning(node, "turn_shared",
                          detail::work_groups(divide_up(size.width, side), divide_up(size.height, side),
                                              group, side * side / group),
                          src, step, detail::LocalBytes{bytes});
}

Image in_tiles(const Image& src, Size step, const DeviceLimits& limits) {
    // A tile's rows fill whole cache lines, and its planes stay in the first cache where they can.
    const int channels = src.shape().channels, side = size_of(src.type()) * channels == 1 ? 64 : 32;
    // Narrow samples are interleaved quickly only within 16 bytes.
    const auto bytes = static_cast<int>(size_of(src.type()));
    detail::WholeKernel node(
        src, {core::kernel_source("lanes.cl"), core::kernel_source("turn_tiles.cl")},
        fmt::format("Scalar={} LANES={} CHANNELS={} SIDE={}", opdef::c_name(src.type()),
                    bytes < 4 ? 16 / bytes : lanes_of(src.type(), limits), channels, side));
    node.loads_rows();
    return finish_turning(node, "turn_tiles",
                          detail::work_groups(divide_up(extent_of(src).height, side), 1, 1), src, step);
}

}  // namespace

Image turned(const Image& src, Size step) {
    constexpr int least_side = 64;
    const Size size = extent_of(src);
    const DeviceLimits limits = detail::limits_for(src);
    // An f16 is not stored as it is loaded.
    if (std::min(size.width, size.height) < least_side ||
        !suits_whole_kernel({src.type(), src.shape()}, limits) ||
        !suits_whole_kernel({src.type(), turned_shape(src)}, limits) || src.type() == Type::f16) {
        const Size origin{step.width < 0 ? size.width - 1 : 0, step.height < 0 ? size.height - 1 : 0};
        return primitive::turn(src, {size.height, size.width}, origin, step);
    }
    if (limits.is_cpu) return in_tiles(src, step, limits);
    const auto shared = src.shape().channels == 3 ? in_local_memory(src, step, limits) : std::nullopt;
    return shared ? *shared : in_squares(src, step);
}

}  // namespace cloom::composite
