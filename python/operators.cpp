#include "operators.hpp"

#include <cloom/operator.hpp>
#include <cloom/pipeline.hpp>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

namespace cloom::python {

namespace nb = nanobind;

namespace {

using InOrder = nb::typed<nb::tuple, nb::any, nb::ellipsis>;
using Named = nb::typed<nb::dict, nb::str, nb::any>;

using Unlocked = nb::call_guard<nb::gil_scoped_release>;

// A launch takes 10 us, and sorting out arguments in Python would add 3. So these take the usual call as it
// comes, and give nothing for one that has arrays or lists.

bool add_if_plain(std::vector<Argument>& arguments, std::string_view name, nb::handle value) {
    PyObject* const object = value.ptr();
    if (const Image* image = nullptr; !value.is_none() && nb::try_cast(value, image, false)) {
        arguments.push_back({std::string(name), *image});
    } else if (PyFloat_CheckExact(object) || PyLong_CheckExact(object)) {
        arguments.push_back({std::string(name), static_cast<double>(nb::float_(value))});
    } else if (std::string word; PyUnicode_CheckExact(object) && nb::try_cast(value, word)) {
        arguments.push_back({std::string(name), std::move(word)});
    } else {
        return false;
    }
    return true;
}

std::optional<std::vector<Image>> apply_operator_if_plain(const Operator& op, const InOrder& in_order,
                                                          const Named& named) {
    std::vector<Argument> arguments;
    arguments.reserve(in_order.size() + named.size());
    for (const nb::handle value : in_order) {
        if (!add_if_plain(arguments, "", value)) return {};
    }
    for (const auto [name, value] : named) {
        if (std::string_view text; !nb::try_cast(name, text) || !add_if_plain(arguments, text, value))
            return {};
    }
    const nb::gil_scoped_release unlocked;
    return op.apply(arguments);
}

std::optional<std::vector<Image>> apply_pipeline_if_plain(const Pipeline& pipeline, nb::handle first,
                                                          const Named& named) {
    std::map<std::string, Image> inputs;
    const auto add = [&](std::string_view name, nb::handle value) {
        const Image* image = nullptr;
        return !value.is_none() && nb::try_cast(value, image, false) && inputs.emplace(name, *image).second;
    };
    if (!add("in", first)) return {};
    for (const auto [name, value] : named) {
        if (std::string_view text; !nb::try_cast(name, text) || !add(text, value)) return {};
    }
    const nb::gil_scoped_release unlocked;
    return pipeline.apply(inputs).outputs;
}

}  // namespace

void bind_operators(nb::module_& module) {
    nb::class_<List>(module, "List").def(nb::init<std::vector<double>, std::vector<std::int64_t>>());
    nb::class_<ParameterInfo>(module, "ParameterInfo")
        .def_ro("name", &ParameterInfo::name)
        .def_ro("kind", &ParameterInfo::kind)
        .def_ro("description", &ParameterInfo::description)
        .def_ro("required", &ParameterInfo::required)
        .def_ro("keyword_only", &ParameterInfo::keyword_only)
        .def_ro("default", &ParameterInfo::default_value)
        .def_ro("choices", &ParameterInfo::choices);
    nb::class_<Operator>(module, "Operator")
        .def_static("from_file", &Operator::from_file,
                    nb::sig("def from_file(path: str | os.PathLike[str], /) -> Operator"))
        .def_static("from_source", &Operator::from_source)
        .def_prop_ro("name", [](const Operator& op) { return op.info().name; })
        .def_prop_ro("summary", [](const Operator& op) { return op.info().summary; })
        .def_prop_ro("results", [](const Operator& op) { return op.info().results; })
        .def_prop_ro("parameters", [](const Operator& op) { return op.info().parameters; })
        .def(
            "apply",
            [](const Operator& op, const std::vector<std::pair<std::string, Value>>& named) {
                std::vector<Argument> arguments;
                arguments.reserve(named.size());
                for (const auto& [name, value] : named) arguments.push_back({name, value});
                return op.apply(arguments);
            },
            Unlocked())
        .def("apply_if_plain", &apply_operator_if_plain);
    module.def("operators", &operators);
    nb::class_<Pipeline::Results>(module, "Results")
        .def(nb::init<>())
        .def_ro("outputs", &Pipeline::Results::outputs, nb::rv_policy::copy)
        .def_ro("named", &Pipeline::Results::named, nb::rv_policy::copy);
    nb::class_<Pipeline>(module, "Pipeline")
        .def(
            "__init__",
            [](Pipeline* self, std::string_view text, std::vector<std::string> inputs,
               std::vector<Operator> own) { new (self) Pipeline(text, {std::move(inputs), std::move(own)}); })
        .def(
            "warm",
            [](const Pipeline& pipeline, const std::map<std::string, Image>& inputs) {
                pipeline.warm(inputs);
            },
            Unlocked())
        .def("apply_if_plain", &apply_pipeline_if_plain, nb::arg().none(), nb::arg())
        .def("first_eager_step", &Pipeline::first_eager_step)
        .def("apply",
             nb::overload_cast<const std::map<std::string, Image>&, const Pipeline::Results&>(
                 &Pipeline::apply, nb::const_),
             Unlocked());
}

}  // namespace cloom::python
