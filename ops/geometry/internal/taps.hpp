#pragma once

#include <cloom/operator.hpp>

// Where each column, or each row, of a resized image comes from. Coordinates are worked out on the host, in
// the precision that OpenCV uses for each mode.
namespace cloom::composite {

struct Axis {
    std::int64_t from;
    std::int64_t to;

    double zoom() const { return static_cast<double>(to) / static_cast<double>(from); }
    double step() const { return 1 / zoom(); }
};

struct Taps {
    /// For each position: its first tap, and `count` weights.
    List first;
    List weights;
    int count;
};

List nearest_taps(const Axis& axis, bool from_centres);

/// `by_area` weighs the two pixels by how much of each is covered. `snaps` gives the outermost half pixel the
/// edge's value outright.
Taps linear_taps(const Axis& axis, bool by_area, bool snaps);

Taps exact_linear_taps(const Axis& axis);
Taps cubic_taps(const Axis& axis);
Taps lanczos_taps(const Axis& axis);

/// For shrinking.
Taps area_taps(const Axis& axis);

}  // namespace cloom::composite
