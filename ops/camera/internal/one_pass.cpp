#include "camera/internal/one_pass.hpp"

#include "layout/internal/whole_kernels.hpp"

namespace cloom::composite {

bool suits_one_pass(const Image& y, const YuvLayout& layout) {
    const Size frame = extent_of(y);
    // Both colours of each pixel take more room than the result.
    return layout.shift.height > 0 && frame.width % 2 == 0 && frame.height % 2 == 0 &&
           suits_whole_kernel({Type::u16, y.shape()}, detail::limits_for(y));
}

std::vector<Image> in_one_pass(const std::array<Image, 3>& planes, const YuvLayout& layout, bool apart) {
    constexpr int run = 8;
    const Image &y = planes[0], &u = planes[1], &v = planes[2];
    const DeviceLimits limits = detail::limits_for(y);
    const Size frame = extent_of(y);
    detail::WholeKernel node(y, {core::kernel_source("lay_out_420.cl")},
                             fmt::format("IS_APART={:d} IS_INTERLEAVED={:d} IN_RUNS={:d}", apart,
                                         !apart && layout.planes == 2, !limits.is_cpu));
    limits.is_cpu ? node.loads_rows() : node.move_runs_of(run);
    if (apart) node.is_pointwise();
    const int pairs = tile_height(frame.height / 2, 1, limits);
    const detail::Array luma = node.fused_input("luma", y),
                        chroma = node.fused_input(
                            "chroma", layout.v_first && !apart ? cloom::merge(v, u) : cloom::merge(u, v));
    const auto plane = [&](Size size) { return node.blank({Type::u8, with_size(y.shape(), size)}); };
    const auto launch = [&](const auto&... results) {
        node.launch("lay_out_420",
                    limits.is_cpu ? detail::work_groups(divide_up(frame.height / 2, pairs), 1, 1)
                                  : detail::Grid(divide_up(frame.width, run), frame.height / 2, 2 * run),
                    luma, chroma, frame, pairs, results...);
        return node.finish(std::vector{results...});
    };
    if (!apart) return launch(plane({frame.width, static_cast<int>(layout.array_shape(frame).height)}));
    const detail::Array full = node.blank({Type::u8, y.shape()}), first = plane(layout.chroma_size(frame)),
                        second = plane(layout.chroma_size(frame));
    return launch(full, first, second);
}

}  // namespace cloom::composite
