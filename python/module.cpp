// The thin native half of the Python module. What needs no C++ is in cloom/*.py.
#include "arrays.hpp"
#include "cuda.hpp"
#include "detail/library.hpp"
#include "device_choice.hpp"
#include "files.hpp"
#include "kernels.hpp"
#include "networks.hpp"
#include "operators.hpp"
#include "protocols.hpp"
#include "stacks.hpp"

#include <cloom/cloom.hpp>
#include <cloom/nn.hpp>
#include <cloom/vision.hpp>

#include <nanobind/operators.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

namespace cloom::python {
namespace {

namespace nb = nanobind;
using nb::literals::operator""_a;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

template <class Field>
auto from_info(Field DeviceInfo::* field) {
    return [field](const Device& device) { return device.info().*field; };
}

void bind_devices(nb::module_& module) {
    nb::class_<Device>(
        module, "Device",
        "An OpenCL device: the default, or the best that matches a selector such as 'gpu' or 'amd'.")
        .def(nb::init<>(), Unlocked())
        .def(nb::init<std::string_view>(), "selector"_a, Unlocked())
        .def_prop_ro("name", from_info(&DeviceInfo::name))
        .def_prop_ro("platform", from_info(&DeviceInfo::platform))
        .def_prop_ro("vendor", from_info(&DeviceInfo::vendor))
        .def_prop_ro("type", from_info(&DeviceInfo::type))
        .def_prop_ro("version", from_info(&DeviceInfo::version))
        .def_prop_ro("driver_version", from_info(&DeviceInfo::driver_version))
        .def_prop_ro("compute_units", from_info(&DeviceInfo::compute_units))
        .def_prop_ro("memory_bytes", from_info(&DeviceInfo::memory_bytes))
        .def_prop_ro("shares_host_memory", from_info(&DeviceInfo::shares_host_memory))
        .def_prop_ro("largest_allocation_bytes", from_info(&DeviceInfo::largest_allocation_bytes))
        .def_prop_ro("local_memory_bytes", from_info(&DeviceInfo::local_memory_bytes))
        .def_prop_ro("largest_work_group", from_info(&DeviceInfo::largest_work_group))
        .def_prop_ro("largest_work_group_sides", from_info(&DeviceInfo::largest_work_group_sides))
        .def_prop_ro("extensions", from_info(&DeviceInfo::extensions))
        .def(
            "__eq__", [](const Device& a, const Device& b) { return a == b; }, nb::is_operator(),
            nb::sig("def __eq__(self, other: object, /) -> bool"))
        .def("__hash__",
             [](const Device& device) { return reinterpret_cast<std::uintptr_t>(&device.info()); })
        .def("__repr__", [](const Device& device) { return "<cloom.Device " + device.info().name + ">"; });
    module.def("devices", &devices, Unlocked(), "Every usable device, best first.");
    module.def(
        "set_default_device", [](const DeviceChoice& device) { set_default_device(chosen(device)); },
        "device"_a, "Sets where new images go, for the whole process.");
}

void bind_images(nb::module_& module) {
    nb::class_<Image> images(
        module, "Image",
        "An immutable, lazy image or array on a device. numpy.asarray computes and reads it.");
    bind_protocols(images);
    bind_cuda(module, images);
    images
        .def(
            "__init__",
            [](Image* self, nb::handle array, const DeviceChoice& device) {
                if (is_in_cuda(array)) {
                    const Image copy = from_cuda(array);
                    new (self) Image(device.index() > 0 ? copy.to(chosen(device)) : copy);
                    return;
                }
                const Device place = chosen(device);
                new (self)
                    Image(from_array(array, [&](const ConstView& view) { return Image(view, place); }));
            },
            "array"_a, "device"_a = nb::none())
        .def_prop_ro("shape", [](const Image& image) { return dims_of(image.shape()); })
        .def_prop_ro(
            "dtype", [](const Image& image) { return dtype_of(image.type()); },
            nb::sig("def dtype(self) -> numpy.dtype[numpy.generic]"))
        .def_prop_ro("device", &Image::device)
        .def(
            "to", [](const Image& image, const DeviceChoice& device) { return image.to(chosen(device)); },
            "device"_a, Unlocked(), "The image on another device. It is computed and copied now.")
        .def(
            "__array__",
            [](const Image& image, nb::handle dtype, std::optional<bool> copy) {
                if (copy == false)
                    throw nb::value_error("an image is on a device, so reading it takes a copy");
                const nb::object array = to_array(image, [&](const View& target) { image.read(target); });
                return dtype.is_none() ? array : array.attr("astype")(dtype, "copy"_a = false);
            },
            "dtype"_a = nb::none(), "copy"_a = nb::none(),
            nb::sig("def __array__(self, dtype: object | None = None, copy: bool | None = None) -> "
                    "numpy.typing.NDArray[typing.Any]"))
        .def("__repr__", [](const Image& image) {
            return nb::str("<cloom.Image {} {}{}>")
                .format(dims_of(image.shape()), name_of(image.type()),
                        nb::module_::import_("cloom._conversions").attr("values_for_repr")(image));
        });
    nb::class_<Stream>(module, "Stream")
        .def(
            "__init__", [](Stream* self, const DeviceChoice& device) { new (self) Stream(chosen(device)); },
            nb::arg().none())
        .def("upload",
             [](Stream& stream, nb::handle array) {
                 return from_array(array, [&](const ConstView& view) { return stream.upload(view); });
             })
        .def("push", &Stream::push, Unlocked())
        .def("pop", [](Stream& stream, const Image& image) {
            return to_array(image, [&](const View& target) { stream.pop(target); });
        });
    module.def(
        "part_of",
        [](const Image& image, const std::vector<double>& slices, std::vector<double> dims) {
            dims.insert(dims.begin(), 1);
            return detail::builtin_operator("part_of")(
                image, List{slices.empty() ? std::vector{0.0} : slices}, List{dims});
        },
        Unlocked());
    module.def("read_into", &read_into);
    module.def("type_name", [](nb::handle dtype) { return name_of(type_from(dtype)); });
}

void bind_evaluation(nb::module_& module) {
    nb::class_<KernelReport>(module, "KernelReport", "One kernel of a plan.")
        .def_ro("name", &KernelReport::name)
        .def_ro("steps", &KernelReport::steps)
        .def_ro("schedule", &KernelReport::schedule)
        .def_ro("split_reason", &KernelReport::split_reason)
        .def_ro("source", &KernelReport::source)
        .def_ro("bytes", &KernelReport::bytes)
        .def_ro("microseconds", &KernelReport::microseconds)
        .def("__repr__",
             [](const KernelReport& kernel) { return "<cloom.KernelReport " + kernel.name + ">"; });
    nb::class_<Counters>(module, "Counters", "What the library has done in this process.")
        .def_ro("plans_made", &Counters::plans_made)
        .def_ro("programs_built", &Counters::programs_built)
        .def_ro("programs_loaded", &Counters::programs_loaded)
        .def_ro("kernels_launched", &Counters::kernels_launched)
        .def_ro("buffers_allocated", &Counters::buffers_allocated)
        .def_ro("buffers_in_use", &Counters::buffers_in_use);
    module.def(
        "evaluate",
        [](const std::vector<Image>& images, bool fuse, bool wait, bool check) {
            evaluate(images, {fuse, wait, check});
        },
        Unlocked());
    module.def(
        "explain", [](const std::vector<Image>& images, bool fuse) { return explain(images, {fuse}); },
        Unlocked());
    module.def(
        "profile", [](const std::vector<Image>& images, bool fuse) { return profile(images, {fuse}); },
        Unlocked());
    module.def(
        "overlap",
        [](const std::vector<Image>& results, const std::vector<Image>& inputs) {
            const Size size = overlap(results, inputs);
            return std::pair(size.width, size.height);
        },
        Unlocked());
    module.def("counters", &counters, "What the library has done in this process.");
    module.def("get_optimal_dft_size", &get_optimal_dft_size, nb::arg("vecsize"),
               "The least size from vecsize on at which dft is fast.");
    module.def("version", &version);
}

}  // namespace
}  // namespace cloom::python

NB_MODULE(_core, module) {
    namespace nb = nanobind;
    // A global image may well be alive at exit.
    nb::set_leak_warnings(false);
    cloom::add_vision_operators();
    cloom::add_nn_operators();
    const nb::exception<cloom::Error> error(module, "Error", PyExc_RuntimeError);
    const nb::exception<cloom::UsageError> usage_error(module, "UsageError",
                                                       nb::make_tuple(error, nb::handle(PyExc_ValueError)));
    error.attr("__doc__") = "A failure of a file, a device or a driver.";
    usage_error.attr("__doc__") =
        "A mistake in a call, a pipeline or an operator file. It is a ValueError too.";
    // A message may quote bytes of a damaged file, which are not UTF-8.
    nb::register_exception_translator(
        [](const std::exception_ptr& thrown, void* types) {
            try {
                std::rethrow_exception(thrown);
            } catch (const cloom::Error& failure) {
                const bool is_mistake = dynamic_cast<const cloom::UsageError*>(&failure) != nullptr;
                const nb::object message =
                    nb::bytes(failure.what()).attr("decode")("utf-8", "backslashreplace");
                PyErr_SetObject(nb::handle(static_cast<PyObject*>(types))[is_mistake ? 1 : 0].ptr(),
                                message.ptr());
            }
        },
        nb::make_tuple(error, usage_error).release().ptr());
    cloom::python::bind_devices(module);
    cloom::python::bind_images(module);
    cloom::python::bind_files(module);
    cloom::python::bind_operators(module);
    cloom::python::bind_evaluation(module);
    cloom::python::bind_kernels(module);
    cloom::python::bind_networks(module);
    cloom::python::bind_stacks(module);
}
