#include "camera/internal/yuv.hpp"
#include "layout/internal/whole_kernels.hpp"

namespace cloom::composite {
namespace {

Image in_one_pass(const std::array<Image, 3>& planes, const YuvLayout& layout, const graph::Format& format,
                  const DeviceLimits& limits) {
    constexpr int run = 8;
    const auto& [y, u, v] = planes;
    const Size frame = extent_of(y);
    detail::WholeKernel node(
        y, {core::kernel_source("lay_out_420.cl")},
        fmt::format("IS_INTERLEAVED={:d} IN_RUNS={:d}", layout.planes == 2, !limits.is_cpu));
    limits.is_cpu ? node.loads_rows() : node.move_runs_of(run);
    const int pairs = tile_height(frame.height / 2, 1, limits);
    const detail::Array luma = node.fused_input("luma", y),
                        chroma = node.fused_input("chroma",
                                                  layout.v_first ? cloom::merge(v, u) : cloom::merge(u, v)),
                        result = node.blank(format);
    node.launch("lay_out_420",
                limits.is_cpu ? detail::work_groups(divide_up(frame.height / 2, pairs), 1, 1)
                              : detail::Grid(divide_up(frame.width, run), frame.height / 2, 2 * run),
                luma, chroma, frame, pairs, result);
    return node.finish(result);
}

}  // namespace

/// RGB or gray as a frame in the shape that from_yuv takes. Alpha is dropped.
/// @opencv cvtColor
/// @bound format=yuyv,uyvy within=1  For these, OpenCV has shorter weights.
/// @types T = u8
/// @channels 1 3 4
/// @param format default=i420 values=nv12,nv21,i420,yv12,i422,i444,yuyv,uyvy  How its samples lie.
/// @param matrix default=bt601 values=bt601,bt709,bt2020  The weights of the colours in luma.
/// @param range default=limited values=limited,full  Luma spans 16 to 235, as in video, or 0 to 255, as in JPEG and Android's camera.
OP Image to_yuv(const Image& src, YuvFormat format, YuvMatrix matrix, YuvRange range) {
    const YuvLayout layout(format);
    const Size frame = extent_of(src);
    const Shape array = layout.array_shape(frame);
    const Size size{frame.width, static_cast<int>(array.height)};
    if (layout.shift.height > 0) {
        const DeviceLimits limits = detail::limits_for(src);
        const std::array planes = yuv_of(src, matrix, range);
        const Shape& shape = planes[0].shape();
        // Both colours of each pixel take more room than the result.
        if (suits_whole_kernel({Type::u16, shape}, limits))
            return in_one_pass(planes, layout, {Type::u8, with_size(shape, size)}, limits);
    }
    const auto [y, u, v] = cloom::to_yuv_planes(src, format, matrix, range);
    const Image &first = layout.v_first ? v : u, &second = layout.v_first ? u : v;
    if (layout.planes == 3)
        return primitive::stack_planes(y, first, second, size, frame.height, layout.chroma_size(frame));
    return primitive::pack_yuv(y, first, second, size, frame.height, layout.planes, layout.luma_second,
                               array.channels);
}

}  // namespace cloom::composite
