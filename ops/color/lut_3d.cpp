#include "arithmetic/internal/tables.hpp"
#include "base/fail.hpp"
#include "base/shape.hpp"

namespace cloom::composite {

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
    return primitive::look_up_cube(src, table, static_cast<int>(shape.width));
}

}  // namespace cloom::composite
