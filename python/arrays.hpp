#pragma once

#include <cloom/image.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

namespace cloom::python {

/// Anything that NumPy can read, in rows that cloom can.
struct HeldArray {
    explicit HeldArray(nanobind::handle data);

    nanobind::ndarray<nanobind::ro> array;
    ConstView view;
};

/// Lets `upload` take anything that NumPy takes for an array. It runs without the interpreter's lock.
Image from_array(nanobind::handle data, const std::function<Image(const ConstView&)>& upload);

/// A new array of the image's type and shape, which `read` fills without the lock.
nanobind::object to_array(const Image& image, const std::function<void(const View&)>& read);

/// Fills an array of the image's type and shape, whatever its strides.
void read_into(const Image& image, nanobind::handle out);

nanobind::object dtype_of(Type type);

/// The type that a NumPy dtype stands for.
Type type_from(nanobind::handle dtype);

/// The shape as NumPy shows it.
inline nanobind::typed<nanobind::tuple, int, nanobind::ellipsis> dims_of(const Shape& shape) {
    nanobind::list dims;
    for (const std::int64_t length : shape.dims()) dims.append(length);
    return nanobind::tuple(dims);
}

}  // namespace cloom::python
