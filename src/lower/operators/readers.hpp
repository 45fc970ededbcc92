#pragma once

#include "lower/writer.hpp"

// The types that `Window`, `Sampler` and `Table` stand for in an operator, and `at` for each.
namespace cloom::lower {

/// A structure through which an operator reads an image.
struct Reader {
    Exprs fields;
    /// The body of `at(w, x, y)`. It returns `lanes` samples, from the channel that `w` was made for.
    std::function<Exprs(const Expr& w, const Expr& x, const Expr& y, int lanes)> read;
    /// `at` takes `texture_parameter()` before the structure. See `Writer::sampled_texture`.
    bool has_texture = false;
};

Expr texture_parameter();

/// The structure for one slot of a stage, read so many channels at once.
DataType reader_type(const Writer& out, int stage, int slot, int lanes);

void define_reader(Writer& out, int stage, int slot, int lanes, const Reader& reader);

/// An offset, kept inside the window's radius.
Expr within(const Expr& offset, const Expr& radius);

/// Records a `Fault` in a checked kernel.
void report_if(Writer& out, const Expr& condition, const Expr& fault, int slot, const Exprs& place);

void define_table(Writer& out, int stage, int slot);

/// A table as its operator gets it. Unless reads are known to lie `inside`, they get the nearest entry.
Expr table_argument(const Writer& out, int stage, int slot, bool inside);

}  // namespace cloom::lower
