#pragma once

#include <cloom/image.hpp>

#include <nanobind/nanobind.h>

namespace cloom::python {

/// Copies anything that NumPy takes for an array to the device.
Image from_array(nanobind::handle data, const Device& device);

/// Computes the image, and copies it to a new array.
nanobind::object to_array(const Image& image);

nanobind::object dtype_of(Type type);

/// The type that a NumPy dtype stands for.
Type type_from(nanobind::handle dtype);

}  // namespace cloom::python
