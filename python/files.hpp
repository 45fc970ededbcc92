#pragma once

#include <nanobind/nanobind.h>

namespace cloom::python {

/// Pictures and videos in files.
void bind_files(nanobind::module_& module);

}  // namespace cloom::python
