#pragma once

#include "io/tiff/file.hpp"

#ifdef CLOOM_HAS_TIFF

namespace cloom::detail::io {

/// Reads the current directory as gray, RGB or RGBA, whatever its samples stand for.
void read_tiff_picture(Tiff& tiff, const Sink& sink);

}  // namespace cloom::detail::io

#endif
