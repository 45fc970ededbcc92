#include "networks.hpp"

#include <cloom/network.hpp>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace cloom::python {

namespace nb = nanobind;

void bind_networks(nb::module_& module) {
    using Unlocked = nb::call_guard<nb::gil_scoped_release>;
    nb::class_<nn::ValueInfo>(module, "ValueInfo", "An input or an output of a model.")
        .def_ro("name", &nn::ValueInfo::name)
        .def_ro("type", &nn::ValueInfo::type)
        .def_ro("dims", &nn::ValueInfo::dims)
        .def_ro("dim_names", &nn::ValueInfo::dim_names);
    nb::class_<nn::Network>(module, "Network")
        .def(
            "__init__",
            [](nn::Network* self, const std::filesystem::path& path, bool is_half,
               std::vector<Operator> own) {
                new (self) nn::Network(path, {is_half ? Precision::f16 : Precision::f32, std::move(own)});
            },
            nb::sig("def __init__(self, path: str | os.PathLike[str], is_half: bool, operators: "
                    "collections.abc.Sequence[Operator], /) -> None"),
            Unlocked())
        .def_prop_ro("inputs", [](const nn::Network& network) { return network.info().inputs; })
        .def_prop_ro("outputs", [](const nn::Network& network) { return network.info().outputs; })
        .def("apply", &nn::Network::apply, Unlocked());
    module.def("supported_layers", &nn::supported_layers);
}

}  // namespace cloom::python
