#pragma once

#include "lower/tiles/layout.hpp"
#include "lower/writer.hpp"

namespace cloom::lower::tile {

/// Moves rows of a value between local memory and the registers of a block, in the widest vectors that its
/// place allows.
class PlaneAccess {
public:
    /// Declares the local memory of all planes, at the start of a kernel.
    static void declare_memory(Writer& out, const Layout& layout);
    /// A pointer to the plane's origin.
    static Expr origin_of(const Plane& plane, Type type);

    PlaneAccess(Writer& out, const Layout& layout, const Phase& phase, int value);

    /// A pointer to a pixel. Its column and row count from the tile's corner, as all do here.
    Expr pixel(const Expr& column, const Expr& row) const;

    /// Fills `samples` with `count` pixels, the first of them `before` columns left of `column`. That column
    /// is a block's first, or lies a multiple of `widest_vector` from one.
    void load(const Expr& column, const Expr& row, int before, int count, const Expr& samples) const;
    /// Says how many samples will be loaded with no loop or branch between them.
    void expect_at_once(int samples);
    /// Stores one row of a block.
    void store(const Expr& column, const Expr& row, const Expr& samples) const;
    /// The same from words that are packed already, for `count` pixels.
    void store_words(const Expr& column, const Expr& row, int count, const Expr& words) const;

private:
    Expr vectors_at(const Expr& column, const Expr& row, int lanes) const;

    Writer& out_;
    const Plane& plane_;
    Type type_;
    int channels_;
    int block_width_;
    /// The words that move together; 0 where a block is one pixel, and moves sample by sample.
    int lanes_;
    bool drops_hints_ = false;
};

}  // namespace cloom::lower::tile
