#pragma once

#include "lower/writer.hpp"

namespace cloom::lower {

/// What one stage sees outside an image.
///
/// A schedule that keeps its producers' values computes them past the edge too. A border pass replaces what
/// lies there just before a window reads it, so that two windows on one value can have different borders.
class BorderRule {
public:
    BorderRule(Writer& out, int stage);

    bool is_constant() const { return border_ == Border::constant; }
    /// The coordinate inside [0, `length`) whose sample stands at `i`, or -1 for the constant.
    Expr source_of(const Expr& i, const Expr& length) const;
    /// The sample outside a constant border.
    const Expr& outside() const { return outside_; }

    /// Rows of pixels that reach past the tile on both sides, one after the other.
    struct Rows {
        /// The first sample of the first row.
        Expr samples;
        int count = 1;
        int channels = 1;
        int reach = 0;
    };

    /// Whether a tile with this reach comes near enough to the left or the right edge to need a border pass.
    Expr touches_sides(int reach) const;
    /// The border pass for the columns within `radius` of the image, on rows in registers.
    void fill_columns(const Rows& rows, int radius) const;
    /// The same on one line in memory, whose `samples` point at the tile's first column.
    void fill_line(const Rows& line, int radius) const;
    /// The border pass for `count` rows of `length` registers, the first being the image's row `first`.
    /// The constant is multiplied by `spread`, for registers that hold several samples.
    void fill_rows(const Expr& registers, int count, int length, const Expr& first, const Expr& spread) const;

    /// A value that a work-group shares, and that is read at positions up to `reach` past its tile.
    struct Tile {
        /// Points at a pixel, by its distance from the tile's corner.
        std::function<Expr(const Expr& column, const Expr& row)> pixel;
        int channels = 1;
        graph::Reach reach;
    };
    /// The border pass for the pixels within `radius` of the image, with the help of all work-items.
    void fill_tile(const Tile& tile, graph::Reach radius) const;

private:
    Writer& out_;
    Border border_;
    std::string function_;
    Expr outside_ = 0;
};

/// The coordinate inside [0, `length`) that is nearest to `i`.
Expr nearest_inside(const Expr& i, const Expr& length);

/// Whether `i` lies outside [0, `length`).
Expr lies_outside(const Expr& i, const Expr& length);

}  // namespace cloom::lower
