#pragma once

#include <nanobind/nanobind.h>

namespace cloom::python {

void bind_stacks(nanobind::module_& module);

}  // namespace cloom::python
