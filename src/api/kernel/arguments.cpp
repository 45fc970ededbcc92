#include "api/kernel/arguments.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"

#include <cmath>
#include <cstring>

namespace cloom::kernel {
namespace {

using Kind = Parameter::Kind;

[[noreturn]] void wrong_kind(const Parameter& parameter, std::string_view wanted,
                             const KernelArgument& argument) {
    static constexpr std::array kinds{"a number", "a number",  "a number", "a list", "bytes",
                                      "an image", "an Output", "an InOut", "a Local"};
    refuse("'{}' takes {}, but got {}", parameter.declaration(), wanted, kinds.at(argument.value.index()));
}

void check_samples(const Parameter& parameter, const graph::Format& format) {
    if (!parameter.element) return;
    const Element& element = *parameter.element;
    if (format.type != element.type)
        refuse("'{0}' takes samples of {1}, but got {2}; use convert({1}) first", parameter.declaration(),
               name_of(element.type), name_of(format.type));
    const int channels = format.shape.channels;
    if (element.lanes == 3 && channels == 3)
        refuse(
            "'{}' steps over 4 samples a pixel, but the image has 3; take plain samples, and use vload3 and "
            "vstore3",
            parameter.declaration());
    if (element.stored_lanes() % channels != 0 && element.lanes > 1)
        refuse("'{}' takes {} samples at a time, but the image has {} channels", parameter.declaration(),
               element.lanes, channels);
    if (format.shape.samples() % element.stored_lanes() != 0)
        refuse("'{}' takes {} samples at a time, but the image has {} in all", parameter.declaration(),
               element.stored_lanes(), format.shape.samples());
}

template <class Number>
void store_number(const Parameter& parameter, Number number, std::byte* target) {
    const Element& element = *parameter.element;
    const auto value = static_cast<double>(number);
    if (is_float(element.type)) return store_sample(element.type, value, target);
    bool fits = narrow_to(element.type, value) == value;
    if constexpr (std::is_integral_v<Number>) {
        if (element.type == Type::i64) fits = std::in_range<std::int64_t>(number) || element.is_ulong;
    }
    if (!fits || (element.is_ulong && value < 0))
        refuse("'{}' cannot hold {}", parameter.declaration(), number);
    // Devices are little-endian, as hosts are.
    const auto whole = std::is_integral_v<Number>
                           ? static_cast<std::uint64_t>(number)
                           : static_cast<std::uint64_t>(static_cast<std::int64_t>(number));
    std::memcpy(target, &whole, size_of(element.type));
}

}  // namespace

const Image* image_in(const KernelArgument& argument) {
    const auto* changed = std::get_if<InOut>(&argument.value);
    return changed != nullptr ? &changed->image : std::get_if<Image>(&argument.value);
}

std::optional<graph::Format> format_of(const KernelArgument& argument) {
    if (const Image* image = image_in(argument)) return graph::Format{image->type(), image->shape()};
    if (const auto* output = std::get_if<Output>(&argument.value))
        return graph::Format{output->type, output->shape};
    return std::nullopt;
}

bool is_result(const KernelArgument& argument) {
    return std::holds_alternative<Output>(argument.value) || std::holds_alternative<InOut>(argument.value);
}

std::vector<std::byte> bytes_for(const Parameter& parameter, const KernelArgument& argument) {
    if (parameter.type_name == "sampler_t")
        refuse("'{}' cannot be passed; declare it as a constant sampler_t in the source",
               parameter.declaration());
    if (!parameter.element) {
        const auto* bytes = std::get_if<std::vector<std::byte>>(&argument.value);
        if (bytes == nullptr) wrong_kind(parameter, "the bytes of its value", argument);
        return *bytes;
    }
    const Element& element = *parameter.element;
    std::vector<std::byte> bytes(element.bytes());
    std::visit(
        [&]<class T>(const T& value) {
            if constexpr (std::is_arithmetic_v<T>) {
                if (element.lanes == 1) return store_number(parameter, value, bytes.data());
            } else if constexpr (std::is_same_v<T, List>) {
                if (element.lanes > 1 && std::ssize(value.numbers) == element.lanes) {
                    for (int i = 0; i < element.lanes; ++i)
                        store_number(parameter, value.numbers[i], &bytes[i * size_of(element.type)]);
                    return;
                }
            }
            wrong_kind(parameter,
                       element.lanes == 1 ? "a number" : fmt::format("a list of {} numbers", element.lanes),
                       argument);
        },
        argument.value);
    return bytes;
}

void check_argument(const Parameter& parameter, const KernelArgument& argument) {
    if (parameter.kind == Kind::value) return static_cast<void>(bytes_for(parameter, argument));
    if (parameter.kind == Kind::local) {
        const auto* local = std::get_if<Local>(&argument.value);
        if (local == nullptr) wrong_kind(parameter, "a Local", argument);
        if (local->count == 0) refuse("'{}' needs at least one element", parameter.declaration());
        return;
    }
    if (parameter.kind == Kind::buffer && parameter.type_name.starts_with("image") &&
        parameter.type_name.ends_with("_t"))
        refuse("'{} {}' cannot be passed; of OpenCL's images, cloom has image2d_t", parameter.type_name,
               parameter.name);
    const auto format = format_of(argument);
    if (!format) wrong_kind(parameter, "an image, an Output or an InOut", argument);
    check_shape(format->shape);
    if (parameter.read_only && is_result(argument)) wrong_kind(parameter, "an image to read", argument);
    if (parameter.kind == Kind::image && !parameter.read_only && !is_result(argument))
        wrong_kind(parameter, "an Output or an InOut", argument);
    check_samples(parameter, *format);
}

}  // namespace cloom::kernel
