#pragma once

#include <cloom/image.hpp>

#include <nanobind/nanobind.h>

namespace cloom::python {

/// Whether DLPack says that the array lies in CUDA's memory.
bool is_in_cuda(nanobind::handle array);

Image from_cuda(nanobind::handle array);

void bind_cuda(nanobind::module_& module, nanobind::class_<Image>& images);

}  // namespace cloom::python
