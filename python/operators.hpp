#pragma once

#include <nanobind/nanobind.h>

namespace cloom::python {

/// The native halves of `Operator` and `Pipeline`.
void bind_operators(nanobind::module_& module);

}  // namespace cloom::python
