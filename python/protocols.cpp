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

}  // namespace

void bind_protocols(nb::class_<Image>& images) {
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
