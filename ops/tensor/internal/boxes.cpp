#include "tensor/internal/boxes.hpp"

#include "api/operators/tables.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "layout/internal/extent.hpp"
#include "layout/internal/whole_kernels.hpp"
#include "opdef/slots.hpp"

#include <algorithm>

namespace cloom::composite {
namespace {

constexpr int box_tile_width = 320, longest_box_step = 12;

graph::Format format_of_tensor(const TensorFormat& tensor, int channels, std::int64_t images) {
    Shape shape{tensor.size.width, tensor.size.height, tensor.is_planar ? 1 : channels,
                tensor.is_planar ? images * channels : images,
                Shape::batch_axis | Shape::row_axis | Shape::column_axis | Shape::channel_axis};
    shape.planes = tensor.is_planar ? channels : 0;
    return {tensor.type, shape};
}

Image boxes_in_lines(const Image& src, const List& places, std::int64_t images, const TensorFormat& tensor) {
    const int channels = src.shape().channels;
    const Type type = tensor.type;
    // The last tap has a neighbour, a place may round up, and the stretch starts at an even pixel.
    constexpr int longest_stretch = box_tile_width * longest_box_step + 3;
    detail::WholeKernel node(
        src, {detail::core_source("copy_taps.cl"), detail::core_source("box_lines.cl")},
        fmt::format("Sample={} Result={} CHANNELS={} IS_PLANAR={:d} IS_HALF={:d} GROUP=2 MOST_COLUMNS={} "
                    "LONGEST_STRETCH={}",
                    opdef::c_name(src.type()), opdef::c_name(type == Type::f16 ? Type::u16 : type), channels,
                    tensor.is_planar, type == Type::f16, box_tile_width, longest_stretch));
    if (!is_float(type)) node.define(fmt::format("LOWEST={} HIGHEST={}", lowest_of(type), highest_of(type)));
    node.set_batch(images);
    node.loads_rows();
    const int columns = divide_up(tensor.size.width, box_tile_width),
              rows = tile_height(tensor.size.height, columns * images, detail::limits_for(src));
    const detail::Array from = node.fused_input("src", src),
                        result = node.blank(format_of_tensor(tensor, channels, images));
    node.launch("box_lines", detail::work_groups(columns, divide_up(tensor.size.height, rows), 1), from,
                extent_of(src), exec::table_on(src.device(), places, Type::f32),
                exec::table_on(src.device(), tensor.levels, Type::f32),
                static_cast<int>(narrow_to(src.type(), tensor.pad)), tensor.size, rows, result);
    return node.finish(result);
}

}  // namespace

Image tensor_of_boxes(const Image& src, const std::vector<Placement>& boxes, const TensorFormat& tensor) {
    List places;
    double longest_step = 0;
    for (const auto& [x, y] : boxes) {
        longest_step = std::max(longest_step, x.step());
        for (const Stretch& axis : {x, y})
            places.numbers.insert(places.numbers.end(), {axis.from_start, axis.from_length, axis.to_start,
                                                         axis.to_length, axis.step()});
    }
    const int images = static_cast<int>(boxes.size()), channels = src.shape().channels;
    const DeviceLimits limits = detail::limits_for(src);
    if (limits.is_cpu && images > 0 && !is_float(src.type()) && longest_step <= longest_box_step &&
        suits_whole_kernel({src.type(), src.shape()}, limits) &&
        suits_whole_kernel(format_of_tensor(tensor, channels, images), limits))
        return boxes_in_lines(src, places, images, tensor);
    return primitive::sample_boxes(src, places, tensor.levels, tensor.size, images, channels,
                                   tensor.is_planar, tensor.type, Border::constant, tensor.pad);
}

}  // namespace cloom::composite
