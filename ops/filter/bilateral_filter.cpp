#include "api/operators/tables.hpp"
#include "base/samples.hpp"
#include "layout/internal/extent.hpp"
#include "layout/internal/whole_kernels.hpp"
#include "opdef/slots.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::composite {
namespace {

constexpr int largest_fixed_radius = 5, largest_fixed_radius_on_a_cpu = 4, largest_bilateral_radius = 127;

/// It takes no halves.
Image bilateral_in_lines(const Image& src, const List& by_distance, const List& by_offset, double sharpness,
                         Border border, double outside) {
    constexpr int tile_width = 256;
    const bool is_constant = border == Border::constant;
    const Size size = extent_of(src);
    const int radius = static_cast<int>(by_offset.numbers.size()) - 1;
    detail::WholeKernel node(
        src, {core::kernel_source("load_lines.cl"), core::kernel_source("bilateral_lines.cl")},
        fmt::format("Sample={} Entry=float CHANNELS={} IS_FLOAT={:d} TILE_WIDTH={} LINE={} source_of={} "
                    "IS_CONSTANT={:d}",
                    opdef::c_name(src.type()), src.shape().channels, is_float(src.type()), tile_width,
                    tile_width + 2 * (largest_bilateral_radius + 1),
                    border_function(is_constant ? Border::replicate : border), is_constant));
    node.reloads_rows();
    if (border != Border::wrap) node.is_a_window(radius);
    const detail::Array from = node.fused_input("src", src),
                        result = node.fused_result("dst", {src.type(), src.shape()});
    node.launch("bilateral_lines", detail::work_groups(divide_up(size.width, tile_width), size.height, 1),
                from, size, exec::table_on(src.device(), by_distance, Type::f32),
                exec::table_on(src.device(), by_offset, Type::f32), radius, sharpness, outside, result);
    return node.finish(result);
}

}  // namespace

/// Smooths among neighbours of a like colour, and so keeps edges.
/// @opencv bilateralFilter
/// @bound always within=1 relative=1e-4
/// @types T = u8 f16 f32
/// @channels 1 3
/// @window src border=reflect101
/// @param d range=-1..255  The diameter of the window; 0 or -1 takes it from sigma_space.
/// @param sigma_color range=1e-6..  How far apart two colours may be and still mix.
/// @param sigma_space range=1e-6..  Likewise two places, in pixels.
OP Image bilateral_filter(const Image& src, int d, double sigma_color, double sigma_space, Border border,
                          double border_value) {
    const double radius = std::max(d > 0 ? std::floor(d * 0.5) : std::nearbyint(sigma_space * 1.5), 1.0);
    if (radius > largest_bilateral_radius)
        refuse_argument("sigma_space", "a sigma_space of {} needs a window wider than 255; give d",
                        sigma_space);
    const auto bell = [](int last, double sigma) {
        List weights;
        for (int i = 0; i <= last; ++i) weights.numbers.push_back(std::exp(-0.5 * (i / sigma) * (i / sigma)));
        return weights;
    };
    const auto reach = static_cast<int>(radius);
    const List by_distance = bell(3 * 255, sigma_color), by_offset = bell(reach, sigma_space);
    const double sharpness = 0.5 / (sigma_color * sigma_color);
    const bool is_fixed = reach <= largest_fixed_radius;
    const Type type = src.type() == Type::f16 ? Type::f32 : src.type();
    // On a CPU, lines are twice as fast for colours as a window that is compiled in, and build far sooner.
    if (const DeviceLimits limits = detail::limits_for(src);
        limits.is_cpu && (reach > largest_fixed_radius_on_a_cpu || src.shape().channels > 1) &&
        suits_whole_kernel({type, src.shape()}, limits)) {
        const Image smooth = bilateral_in_lines(cloom::convert(src, type), by_distance, by_offset, sharpness,
                                                border, narrow_to(src.type(), border_value));
        return cloom::convert(smooth, src.type());
    }
    return primitive::weigh_alike(by_distance, by_offset, src, reach, is_fixed ? reach : 0, sharpness, border,
                                  border_value);
}

}  // namespace cloom::composite
