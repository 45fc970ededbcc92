#pragma once

#include "graph/arguments.hpp"
#include "primitives.hpp"

namespace cloom::composite {

/// The shape of a table, whether it is on the device or a list.
inline Shape table_shape(const ImageOrNumbers& table) {
    const auto* image = std::get_if<Image>(&table.value);
    return image != nullptr ? image->shape() : graph::shape_of(std::get<List>(table.value));
}

}  // namespace cloom::composite
