#pragma once

#include "cloom/image.hpp"

namespace cloom::detail {

/// What the operators that made an image have done to its grid of pixels. An image inherits this from an
/// operator's first image. A video's pixel aspect and field order follow from it.
struct GridChange {
    /// Whether the even rows still are the even rows.
    enum class Fields { kept, swapped, mixed };

    /// Multiplies a pixel's width over its height, after any transposition.
    double stretch = 1;
    bool is_transposed = false;
    Fields fields = Fields::kept;

    static GridChange transposition() { return {1, true, Fields::mixed}; }
    static GridChange shift_by(std::int64_t rows) {
        return {.fields = rows % 2 == 0 ? Fields::kept : Fields::swapped};
    }

    double applied_to(double pixel_aspect) const {
        return (is_transposed ? 1 / pixel_aspect : pixel_aspect) * stretch;
    }

    GridChange then(const GridChange& next) const {
        const bool mixes = fields == Fields::mixed || next.fields == Fields::mixed;
        return {next.applied_to(stretch), is_transposed != next.is_transposed,
                mixes                   ? Fields::mixed
                : fields == next.fields ? Fields::kept
                                        : Fields::swapped};
    }

    bool operator==(const GridChange&) const = default;
};

/// It may be set only while no other thread has the image.
CLOOM_API GridChange& grid_change_of(const Image& image);

/// A composite calls this if it moves pixels. One that does not is taken to leave them in place, and to mix
/// the fields if its result has another height.
void declare_grid_change(const GridChange& change);

}  // namespace cloom::detail
