#include "protocols.hpp"

#include <cloom/error.hpp>

#include <string>

namespace cloom::python {

namespace nb = nanobind;

namespace {

/// What each sign means is in cloom/_arithmetic.py. Binding them here puts them in the stub.
template <class... Others>
void bind_sign(nb::class_<Image>& images, const std::string& sign) {
    const std::string name = "__" + sign + "__";
    const std::string signature =
        "def " + name + (sizeof...(Others) > 0 ? "(self, other: typing.Any, /) -> Image" : "(self) -> Image");
    images.def(
        name.c_str(),
        [sign](nb::handle self, Others... others) {
            return nb::module_::import_("cloom._arithmetic").attr("apply")(sign.c_str(), self, others...);
        },
        nb::sig(signature.c_str()), (static_cast<void>(sizeof(Others)), nb::arg().none())...);
}

/// A method that a function in one of the package's modules does the work of.
template <class... Others>
void bind_written(nb::class_<Image>& images, const char* name, const char* module, const char* function,
                  const std::string& signature, const char* description) {
    images.def(
        name,
        [=](nb::handle self, Others... others) {
            return nb::module_::import_(module).attr(function)(self, others...);
        },
        nb::sig(("def " + (name + signature)).c_str()), description,
        (static_cast<void>(sizeof(Others)), nb::arg().none())...);
}

void bind_array_methods(nb::class_<Image>& images) {
    const char* conversions = "cloom._conversions";
    bind_written<nb::handle>(images, "__getitem__", "cloom._indexing", "index",
                             "(self, key: typing.Any, /) -> typing.Any",
                             "Slices as NumPy does, or chooses by a mask or by indices.");
    bind_written<nb::handle>(images, "astype", conversions, "astype", "(self, dtype: typing.Any, /) -> Image",
                             "The image in another type. Unlike NumPy's, it rounds and saturates.");
    bind_written<>(images, "item", conversions, "item", "(self) -> typing.Any",
                   "The one sample, as a Python number.");
    bind_written<>(images, "to_pillow", conversions, "to_pillow", "(self) -> typing.Any",
                   "A copy as a Pillow image.");
    bind_written<>(images, "_repr_png_", conversions, "to_png", "(self) -> bytes | None",
                   "The picture for a notebook.");
    images.def_prop_ro("ndim", [](const Image& image) { return image.shape().dims().size(); })
        .def_prop_ro("size", [](const Image& image) { return image.shape().samples(); })
        .def("__float__", [](nb::handle self) { return nb::float_(self.attr("item")()); })
        .def("__int__", [](nb::handle self) { return nb::int_(self.attr("item")()); })
        .def("__len__",
             [](const Image& image) {
                 if (image.shape().dims().empty())
                     throw nb::type_error("an image with no axes has no length");
                 return image.shape().dims().front();
             })
        .def(
            "__iter__", [](nb::handle self) { return nb::iter(self.attr("__array__")()); },
            nb::sig("def __iter__(self) -> typing.Iterator[typing.Any]"),
            "Reads the image, and goes through its rows as NumPy does.")
        .def("__setitem__",
             [](const Image&, nb::handle, nb::handle) {
                 throw nb::type_error("an image never changes; make a new one with select or paste");
             })
        .def(
            "__reduce__",
            [](nb::handle self) {
                return nb::make_tuple(self.type(), nb::make_tuple(self.attr("__array__")()));
            },
            nb::sig("def __reduce__(self) -> tuple[typing.Any, ...]"));
}

}  // namespace

void bind_protocols(nb::class_<Image>& images) {
    bind_array_methods(images);
    for (const char* sign : {"add",  "radd",   "sub",     "rsub", "mul",  "rmul", "truediv", "rtruediv",
                             "pow",  "matmul", "rmatmul", "and",  "rand", "or",   "ror",     "xor",
                             "rxor", "lt",     "le",      "gt",   "ge",   "eq",   "ne"})
        bind_sign<nb::handle>(images, sign);
    for (const char* sign : {"neg", "abs", "invert"}) bind_sign<>(images, sign);
    // With this, `array + image` is cloom's sum too.
    images.attr("__array_priority__") = 100;
    images.attr("__hash__") = nb::none();
    images.def("__bool__", [](const Image&) -> bool {
        throw UsageError(
            "an image is neither true nor false; read it with numpy.asarray, or use count_non_zero");
    });

    // No library takes OpenCL memory by DLPack, so they get a copy on the host.
    images.def(
        "__dlpack_device__", [](const Image&) { return nb::make_tuple(1, 0); },
        nb::sig("def __dlpack_device__(self) -> tuple[int, int]"));
    images.def(
        "__dlpack__",
        [](nb::handle self, const nb::kwargs& options) {
            if (options.get("copy", nb::none()).is(nb::bool_(false)))
                throw nb::buffer_error("an image is on a device, so reading it takes a copy");
            return self.attr("__array__")().attr("__dlpack__")(**options);
        },
        nb::sig("def __dlpack__(self, **options: typing.Any) -> typing.Any"));
}

}  // namespace cloom::python
