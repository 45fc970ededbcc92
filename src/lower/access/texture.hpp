#pragma once

#include "lower/writer.hpp"

// How pixels get from an OpenCL image into a kernel and back.
namespace cloom::lower {

/// Reads the pixel at (`x`, `y`), which may lie outside, and returns its samples.
Exprs read_texel(Writer& out, int value, const Expr& x, const Expr& y);

void write_texel(Writer& out, int value, const Expr& x, const Expr& y, const Exprs& samples);

}  // namespace cloom::lower
