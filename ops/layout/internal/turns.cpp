#include "layout/internal/turns.hpp"

#include "base/shape.hpp"
#include "detail/routines.hpp"
#include "layout/internal/extent.hpp"
#include "opdef/slots.hpp"

namespace cloom::composite {

Image turned(const Image& src, Size step) {
    constexpr int strip = 8, least_side = 64;
    const Size size = extent_of(src);
    Shape shape = src.shape();
    const auto bytes = static_cast<std::uint64_t>(shape.samples()) * size_of(src.type());
    // A whole kernel takes no bands, and the padding of short rows could make a large image need them. An f16
    // is not stored as it is loaded.
    if (std::min(size.width, size.height) < least_side ||
        2 * bytes > detail::limits_for(src).largest_allocation || src.type() == Type::f16) {
        const Size origin{step.width < 0 ? size.width - 1 : 0, step.height < 0 ? size.height - 1 : 0};
        return primitive::turn(src, {size.height, size.width}, origin, step);
    }
    const int side = size_of(src.type()) == 1 && shape.channels < 4 ? 8 : 4;
    detail::WholeKernel node(
        src, {core::kernel_source("turn_squares.cl")},
        fmt::format("Sample={} CHANNELS={} SIDE={}", opdef::c_name(src.type()), shape.channels, side));
    node.move_runs_of(side);
    std::swap(shape.width, shape.height);
    const detail::Array from = node.fused_input("src", src),
                        result = node.fused_result("dst", {src.type(), shape});
    node.launch("turn_squares",
                {strip * divide_up(size.height, side), divide_up(size.width, strip * side), side * side},
                from, size, step, result);
    return node.finish(result);
}

}  // namespace cloom::composite
