#pragma once

#include <nanobind/nanobind.h>
#include <cloom/image.hpp>

namespace cloom::python {

/// Gives images Python's arithmetic, and DLPack.
void bind_protocols(nanobind::class_<Image>& images);

}  // namespace cloom::python
