#include "stacks.hpp"

#include "arrays.hpp"
#include "device_choice.hpp"

#include <cloom/error.hpp>
#include <cloom/stack.hpp>

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <map>

namespace cloom::python {

namespace nb = nanobind;

namespace {

/// The pictures are all images, or all arrays.
Image stack(const nb::typed<nb::list, nb::any>& pictures, int width, int height,
            const std::string& interpolation, std::vector<std::array<int, 4>> boxes, std::vector<bool> flips,
            const DeviceChoice& device) {
    const std::map<std::string, Interpolation> words{{"linear", Interpolation::linear},
                                                     {"cubic", Interpolation::cubic},
                                                     {"lanczos", Interpolation::lanczos},
                                                     {"area", Interpolation::area}};
    if (!words.contains(interpolation))
        throw UsageError("stack_resized: interpolation must be linear, cubic, lanczos or area, but is '" +
                         interpolation + "'");
    const StackOptions options{words.at(interpolation), std::move(boxes), std::move(flips)};
    if (std::vector<Image> images; nb::try_cast(pictures, images)) {
        const nb::gil_scoped_release unlocked;
        return stack_resized(images, {width, height}, options);
    }
    std::vector<HeldArray> arrays;
    std::vector<ConstView> views;
    for (const nb::handle picture : pictures) views.push_back(arrays.emplace_back(picture).view);
    const Device place = chosen(device);
    const nb::gil_scoped_release unlocked;
    return stack_resized(views, {width, height}, options, place);
}

}  // namespace

void bind_stacks(nb::module_& module) {
    module.def("stack_resized", &stack, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
               nb::arg().none());
}

}  // namespace cloom::python
