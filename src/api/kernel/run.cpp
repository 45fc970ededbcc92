// Turns a call of a user's kernel into a routine, and queues it.
#include "api/image.hpp"
#include "api/kernel/arguments.hpp"
#include "api/kernel/range.hpp"
#include "api/kernel/texture.hpp"
#include "base/fail.hpp"
#include "graph/routine.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace cloom {
namespace kernel {
namespace {

using Passed = graph::LaunchArgument::Kind;

/// A work-item that strays still writes into the guard if it writes at most so many bytes.
constexpr std::size_t least_guard_per_item = 16;

std::size_t local_bytes(const Parameter& parameter, const KernelArgument& argument) {
    return std::min<std::size_t>(std::get<Local>(argument.value).count, 1U << 24U) *
           (parameter.element ? parameter.element->bytes() : 1);
}

/// Gives the images that the kernel reads.
std::vector<Image> check_arguments(const Program& program, const std::vector<KernelArgument>& arguments) {
    const std::vector<Parameter>& parameters = program.parameters;
    if (arguments.size() != parameters.size()) {
        std::vector<std::string> declared(parameters.size());
        std::ranges::transform(parameters, declared.begin(), &Parameter::declaration);
        refuse("it takes {} arguments ({}), but got {}", parameters.size(), fmt::join(declared, ", "),
               arguments.size());
    }
    const DeviceInfo& device = program.context.hardware().info;
    std::vector<Image> inputs;
    std::uint64_t local = 0;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        check_argument(parameters[i], arguments[i]);
        if (parameters[i].kind == Parameter::Kind::local) local += local_bytes(parameters[i], arguments[i]);
        if (const auto format = format_of(arguments[i]);
            format && exec::needs_bands(*format, program.context.limits()))
            refuse(
                "a whole kernel cannot run in bands, but '{}' is larger than the {} bytes that one buffer "
                "holds",
                parameters[i].name, exec::largest_band(program.context.limits()));
        const Image* image = image_in(arguments[i]);
        if (image == nullptr) continue;
        if (image->device() != program.context.device())
            refuse("it was built for {}, but '{}' is on {}", device.name, parameters[i].name,
                   image->device().info().name);
        inputs.push_back(*image);
    }
    if (local > device.local_memory_bytes)
        refuse("it asks for more than the {} bytes of local memory that {} has", device.local_memory_bytes,
               device.name);
    return inputs;
}

class Declaration {
public:
    Declaration(const std::shared_ptr<Program>& program, Range range)
        : program_(*program), items_(range.count()) {
        routine_.built = {program, &program->entry};
        routine_.launches.push_back({.entry = program->name,
                                     .arguments = {},
                                     .range = std::move(range.items),
                                     .group = std::move(range.group)});
    }

    void pass(const Parameter& parameter, const KernelArgument& argument) {
        graph::LaunchArgument passed{.name = parameter.declaration()};
        if (parameter.kind == Parameter::Kind::value) {
            const std::vector<std::byte> bytes = bytes_for(parameter, argument);
            passed.bytes.assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        } else if (parameter.kind == Parameter::Kind::local) {
            passed = {Passed::local, local_bytes(parameter, argument)};
        } else {
            passed = {Passed::array, add_array(parameter, argument)};
        }
        routine_.launches.front().arguments.push_back(std::move(passed));
    }

    std::vector<Image> finish() {
        const auto node = exec::pending_node(
            program_.context,
            std::make_shared<const graph::Call>(graph::call_of(std::move(routine_), results_)),
            std::move(inputs_), 0, program_.name);
        std::vector<Image> images;
        exec::hand_out(node, images);
        return images;
    }

private:
    std::size_t add_array(const Parameter& parameter, const KernelArgument& argument) {
        const graph::Format format = *format_of(argument);
        graph::Array array{
            .format = format, .is_input = !is_result(argument), .name = parameter.name, .is_packed = true};
        // An image never changes, even if a kernel that does not say `const` writes to it.
        array.needs_copy = array.is_input && !parameter.read_only;
        array.starts_as_zeros = array.must_be_written = std::holds_alternative<Output>(argument.value);
        array.element_bytes = parameter.element ? parameter.element->bytes() : size_of(format.type);
        array.guard_bytes =
            std::max(array.guard_bytes,
                     std::max(least_guard_per_item, array.element_bytes * format.shape.channels) * items_);
        if (parameter.kind == Parameter::Kind::image)
            array.texel_type = texel_type(program_, parameter, format);
        if (const Image* image = image_in(argument)) {
            if (exec::Handles::result(inputs_.emplace_back(exec::computed(*image))).storage.is_banded())
                refuse("the rows of '{}' lie too far apart for one buffer; copy the image", parameter.name);
        }
        if (std::holds_alternative<InOut>(argument.value)) {
            array.starts_as = static_cast<int>(routine_.arrays.size());
            routine_.arrays.push_back({.format = format, .is_input = true, .guard_bytes = 0});
        }
        if (!array.is_input) results_.push_back(static_cast<int>(routine_.arrays.size()));
        routine_.arrays.push_back(std::move(array));
        return routine_.arrays.size() - 1;
    }

    const Program& program_;
    std::size_t items_;
    graph::Routine routine_;
    std::vector<Image> inputs_;
    std::vector<int> results_;
};

}  // namespace
}  // namespace kernel

std::vector<Image> Kernel::run(const std::vector<KernelArgument>& arguments,
                               const LaunchOptions& options) const {
    runtime::check_process();
    const EvaluateOptions queueing{.wait = false, .check = options.check};
    std::vector<Image> results;
    try {
        const std::vector<Image> inputs = kernel::check_arguments(*program_, arguments);
        const auto first = std::ranges::find_if(arguments, kernel::is_result);
        if (first == arguments.end())
            refuse("images never change, so pass an Output or an InOut for what it writes");
        kernel::Declaration declaration(
            program_, kernel::choose_range(*program_, options, kernel::format_of(*first)->shape));
        evaluate(inputs, queueing);
        for (std::size_t i = 0; i < arguments.size(); ++i)
            declaration.pass(program_->parameters[i], arguments[i]);
        results = declaration.finish();
    } catch (const UsageError& error) {
        refuse("{}: {}", program_->name, error.what());
    }
    evaluate(results, queueing);
    return results;
}

}  // namespace cloom
