#include "arithmetic/internal/tables.hpp"
#include "base/fail.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "layout/internal/extent.hpp"
#include "layout/internal/whole_kernels.hpp"

namespace cloom::composite {
namespace {

Image cube_in_lines(const Image& src, const ImageOrNumbers& table, int side, const DeviceLimits& limits) {
    const Image floats = cloom::convert(src, Type::f32);
    const Size size = extent_of(src);
    const int rows = tile_height(size.height, src.shape().batch, limits);
    detail::WholeKernel node(src, {core::kernel_source("cube_lines.cl")},
                             fmt::format("CHANNELS={}", src.shape().channels));
    node.loads_rows();
    node.is_pointwise();
    const detail::Array from = node.fused_input("src", floats),
                        result = node.fused_result("dst", {Type::f32, src.shape()});
    node.launch("cube_lines", detail::work_groups(divide_up(size.height, rows), 1, 1), from, size, rows,
                table_as_image(table, floats), side, white_of(src.type()), result);
    return cloom::convert(node.finish(result), src.type());
}

}  // namespace

/// Maps colours through a 3-D table, with trilinear interpolation. Alpha is kept.
/// @bound always within=1  The reference is the interpolation in doubles.
/// @types T = u8 u16 f16 f32
/// @channels 3 4
/// @table table  As a .cube file loads: N * N rows of N colours from 0 to 1. Red changes along a row, then green, then blue.
OP Image lut_3d(const Image& src, const ImageOrNumbers& table) {
    const Shape shape = table_shape(table);
    if (shape.channels != 3 || shape.width < 2 || shape.height != shape.width * shape.width)
        refuse_argument("table", "table must have N * N rows of N colours, as a .cube file gives, but is {}",
                        describe(shape));
    if (const auto* image = std::get_if<Image>(&table.value);
        image != nullptr && size_of(image->type()) < 4 && image->type() != Type::f16)
        refuse_argument("table",
                        "table must hold floats from 0 to 1, but is {}; use convert with a scale first",
                        name_of(image->type()));
    const auto side = static_cast<int>(shape.width);
    const DeviceLimits limits = detail::limits_for(src);
    return limits.is_cpu && shape.batch == 1 && suits_whole_kernel({Type::f32, src.shape()}, limits)
               ? cube_in_lines(src, table, side, limits)
               : primitive::look_up_cube(src, table, side);
}

}  // namespace cloom::composite
