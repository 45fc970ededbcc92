#pragma once

#include "primitives.hpp"

namespace cloom::composite {

struct ProductOptions {
    double alpha = 1;
    std::optional<Image> addend = {};
    double beta = 0;
    bool transposes_first = false;
    bool transposes_second = false;
};

/// alpha * first @ second + beta * addend, by NumPy's rule for the shapes.
Image matrix_product(const Image& first, const Image& second, const ProductOptions& options = {});

}  // namespace cloom::composite
