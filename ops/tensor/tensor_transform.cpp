#include "api/operators/tables.hpp"
#include "tensor/internal/placements.hpp"

namespace cloom::composite {

/// What maps a box in to_tensor's result back to the picture: for each image of the batch, a row of f64
/// [scale_x, scale_y, offset_x, offset_y]. A box's edge at x lies at x * scale_x + offset_x.
/// @types T = u8 u16 f16 f32
/// @param size range=1..16384  The tensor's width and height.
/// @param boxes default=auto  Rows of [x, y, width, height], rounded to pixels; each becomes one image of the batch. The whole image unless you say.
/// @param letterbox default=true  Keeps the aspect, and centres the picture; false stretches it.
OP Image tensor_transform(const Image& src, Size size, const std::optional<List>& boxes, bool letterbox) {
    List rows{{}, {0, 4}};
    for (const auto& [x, y] : placements_of(src, size, boxes, letterbox)) {
        rows.numbers.insert(rows.numbers.end(), {x.step(), y.step(), x.from_start - x.to_start * x.step(),
                                                 y.from_start - y.to_start * y.step()});
        ++rows.dims[0];
    }
    return exec::table_on(src.device(), rows, Type::f64);
}

}  // namespace cloom::composite
