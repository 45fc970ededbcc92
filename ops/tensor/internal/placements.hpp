#pragma once

#include "primitives.hpp"

namespace cloom::composite {

/// Along one axis: a stretch of the source, and the stretch of the tensor that it is scaled to.
struct Stretch {
    double from_start, from_length, to_start, to_length;
    double step() const { return from_length / to_length; }
};

struct Placement {
    Stretch x, y;
};

/// One for each box or, with none, for each image of the batch.
std::vector<Placement> placements_of(const Image& src, Size size, const std::optional<List>& boxes,
                                     bool letterbox);

}  // namespace cloom::composite
