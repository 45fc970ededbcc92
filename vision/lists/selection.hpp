#pragma once

#include "detail/products.hpp"
#include "internal/points.hpp"

namespace cloom::vision {

/// A list, and the indices or the mask that choose among its rows, for each image of a batch.
struct Selection {
    Selection(const Image& src, const char* name, const ImageOrNumbers& choice, int columns)
        : list(list_per_image("src", src, 1, images_in(src))),
          chooser(chooser_for(name, choice, columns, src)),
          node(kernels_on_list(list, kernel_source("rows.cl"))) {
        node.set_batch(std::max(images_in(src), format_of(chooser).shape.batch));
    }

    Image list;
    /// In f32.
    Image chooser;
    WholeKernel node;

private:
    /// An array of one axis counts as a column.
    static Image chooser_for(const char* name, const ImageOrNumbers& choice, int columns, const Image& src) {
        Image given = as_list(choice, src);
        const Shape shape = format_of(given).shape;
        const auto* numbers = std::get_if<List>(&choice.value);
        if (numbers != nullptr ? numbers->dims.size() < 2 : shape.dims().size() == 1)
            given = reshaped(cloom::convert(numbers != nullptr ? in_f32(given) : given, Type::f32),
                             {1, shape.width});
        return floats_per_image(
            name, given, columns,
            images_in(given) > 1 && images_in(src) > 1 ? images_in(src) : images_in(given));
    }
};

}  // namespace cloom::vision
