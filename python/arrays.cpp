#include "arrays.hpp"

#include "cuda.hpp"

#include <cloom/error.hpp>

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace cloom::python {
namespace nb = nanobind;
namespace {

nb::module_ numpy() {
    return nb::module_::import_("numpy");
}

std::string code_of(Type type) {
    return name_of(type).front() + std::to_string(size_of(type));
}

/// Whether the array is rows of packed pixels, an equal distance apart, which the driver can copy as they
/// are.
bool is_pitched(const nb::ndarray<nb::ro>& array) {
    const std::size_t row_axis = array.ndim() == 4 ? 1 : 0;
    std::int64_t expected = 1;
    for (std::size_t axis = array.ndim(); axis-- > 0;) {
        const bool may_skip = axis == row_axis && array.ndim() > 1;
        if (may_skip ? array.stride(axis) < expected : array.stride(axis) != expected) return false;
        expected = array.stride(axis) * static_cast<std::int64_t>(array.shape(axis));
    }
    return true;
}

std::size_t row_stride_of(const nb::ndarray<nb::ro>& array) {
    return array.ndim() == 1
               ? 0
               : static_cast<std::size_t>(array.stride(array.ndim() == 4 ? 1 : 0)) * array.itemsize();
}

/// NumPy gives a Pillow image's own numbers, which may be no colours.
void warn_of_pillow_modes(nb::handle data) {
    if (!nb::hasattr(data, "getbands")) return;
    const auto mode = nb::cast<std::string>(data.attr("mode"));
    if (mode == "P" || mode == "PA" || mode == "CMYK" || mode == "YCbCr" || mode == "HSV" || mode == "LAB")
        nb::module_::import_("warnings")
            .attr("warn")("this Pillow image has the mode " + mode +
                          ", whose numbers are taken as they are; cloom.from_pillow gives its colours");
}

}  // namespace

nb::object dtype_of(Type type) {
    return numpy().attr("dtype")(code_of(type));
}

Type type_from(nb::handle dtype) {
    const auto code = nb::cast<std::string>(dtype.attr("str")).substr(1);
    for (int i = 0; i <= static_cast<int>(Type::boolean); ++i) {
        if (code_of(static_cast<Type>(i)) == code) return static_cast<Type>(i);
    }
    throw UsageError("cloom has no type for " + nb::cast<std::string>(nb::str(dtype)) +
                     "; use astype(numpy.uint8), float32, ...");
}

HeldArray::HeldArray(nb::handle data) {
    warn_of_pillow_modes(data);
    const bool is_dlpack = nb::hasattr(data, "__dlpack__") &&
                           !nb::isinstance(data, numpy().attr("ndarray")) && !nb::isinstance<Image>(data);
    if (is_dlpack && is_in_cuda(data))
        throw UsageError(
            "the array is in CUDA's memory, and this call reads the host's; pass cloom.Image(array)");
    nb::object object = numpy().attr(is_dlpack ? "from_dlpack" : "asarray")(data);
    const Type type = type_from(object.attr("dtype"));
    const Shape shape = Shape::from_dims(nb::cast<std::vector<std::int64_t>>(object.attr("shape")));
    object = numpy().attr("require")(object, dtype_of(type), "A");
    array = nb::cast<nb::ndarray<nb::ro>>(object);
    view = {array.data(), type, shape};
    if (shape.is_plain_tensor() || !is_pitched(array)) {
        array = nb::cast<nb::ndarray<nb::ro>>(numpy().attr("ascontiguousarray")(object));
        view.data = array.data();
    } else {
        view.row_stride = row_stride_of(array);
    }
}

Image from_array(nb::handle data, const std::function<Image(const ConstView&)>& upload) {
    const HeldArray held(data);
    const nb::gil_scoped_release unlocked;
    return upload(held.view);
}

void read_into(const Image& image, nb::handle out) {
    const nb::object shape = nb::tuple(nb::cast(image.shape().dims()));
    if (!nb::isinstance(out, numpy().attr("ndarray"))) throw nb::type_error("out must be a NumPy array");
    if (!out.attr("dtype").equal(dtype_of(image.type())) || !out.attr("shape").equal(shape))
        throw UsageError(nb::str("out must be {} of {}, but is {} of {}")
                             .format(shape, dtype_of(image.type()), out.attr("shape"), out.attr("dtype"))
                             .c_str());
    if (!nb::cast<bool>(out.attr("flags").attr("writeable"))) throw UsageError("out is read-only");
    const auto flag = [&](const char* name) { return nb::cast<bool>(out.attr("flags").attr(name)); };
    nb::ndarray<nb::ro> array;
    const bool in_place = flag("aligned") && nb::try_cast(out, array, false) &&
                          (flag("c_contiguous") || (image.shape().planes == 0 &&
                                                    !image.shape().is_plain_tensor() && is_pitched(array)));
    if (!in_place) {
        numpy().attr("copyto")(out, to_array(image, [&](const View& view) { image.read(view); }));
        return;
    }
    const View view{const_cast<void*>(array.data()), image.type(), image.shape(),
                    flag("c_contiguous") ? 0 : row_stride_of(array)};
    const nb::gil_scoped_release unlocked;
    image.read(view);
}

nb::object to_array(const Image& image, const std::function<void(const View&)>& read) {
    nb::object object = numpy().attr("empty")(image.shape().dims(), dtype_of(image.type()));
    void* data = nb::cast<nb::ndarray<>>(object).data();
    {
        const nb::gil_scoped_release unlocked;
        read({data, image.type(), image.shape()});
    }
    return object;
}

}  // namespace cloom::python
