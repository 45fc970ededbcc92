#pragma once

#include "api/operators/tables.hpp"
#include "graph/arguments.hpp"
#include "primitives.hpp"

namespace cloom::composite {

/// The shape of a table, whether it is on the device or a list.
inline Shape table_shape(const ImageOrNumbers& table) {
    const auto* image = std::get_if<Image>(&table.value);
    return image != nullptr ? image->shape() : graph::shape_of(std::get<List>(table.value));
}

/// A table as an image with the type and the device of another.
inline Image table_as_image(const ImageOrNumbers& table, const Image& like) {
    const auto* image = std::get_if<Image>(&table.value);
    return image != nullptr ? cloom::convert(*image, like.type())
                            : exec::table_on(like.device(), std::get<List>(table.value), like.type());
}

}  // namespace cloom::composite
