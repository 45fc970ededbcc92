#include "kernels.hpp"

#include "arrays.hpp"

#include <cloom/cloom.hpp>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

namespace cloom::python {
namespace nb = nanobind;
namespace {

using Given = std::variant<std::int64_t, std::uint64_t, double, List, nb::bytes, Image, Output, InOut, Local>;

KernelArgument to_argument(const Given& given) {
    return std::visit(
        []<class T>(const T& value) -> KernelArgument {
            if constexpr (std::is_same_v<T, nb::bytes>) {
                const auto* start = static_cast<const std::byte*>(value.data());
                return std::vector(start, start + value.size());
            } else {
                return value;
            }
        },
        given);
}

}  // namespace

void bind_kernels(nb::module_& module) {
    using Unlocked = nb::call_guard<nb::gil_scoped_release>;
    nb::class_<Output>(module, "Output")
        .def("__init__", [](Output* self, const std::vector<std::int64_t>& dims, nb::handle dtype) {
            new (self) Output{type_from(dtype), Shape::from_dims(dims)};
        });
    nb::class_<InOut>(module, "InOut").def(nb::init<Image>());
    nb::class_<Local>(module, "Local").def(nb::init<std::size_t>());
    nb::class_<Kernel>(module, "Kernel")
        .def_static(
            "from_source",
            [](std::string_view source, std::string_view name, const std::string& options,
               const Device& device) { return Kernel::from_source(source, name, {options, device}); },
            Unlocked())
        .def_static(
            "from_file",
            [](const std::filesystem::path& path, std::string_view name, const std::string& options,
               const Device& device) { return Kernel::from_file(path, name, {options, device}); },
            Unlocked(),
            nb::sig("def from_file(path: str | os.PathLike[str], name: str, options: str, device: Device, /) "
                    "-> Kernel"))
        .def_prop_ro("device", &Kernel::device)
        .def("run", [](const Kernel& kernel, const std::vector<Given>& given, std::vector<std::size_t> range,
                       std::vector<std::size_t> group, bool check) {
            std::vector<KernelArgument> arguments;
            arguments.reserve(given.size());
            for (const Given& each : given) arguments.push_back(to_argument(each));
            const nb::gil_scoped_release unlocked;
            return kernel.run(arguments, {std::move(range), std::move(group), check});
        });
}

}  // namespace cloom::python
