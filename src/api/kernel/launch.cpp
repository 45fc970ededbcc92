#include "api/kernel/launch.hpp"

#include "api/kernel/arguments.hpp"
#include "api/kernel/texture.hpp"
#include "base/fail.hpp"
#include "base/shape.hpp"
#include "memory/transfer.hpp"
#include "record/node.hpp"

#include <algorithm>

namespace cloom {
namespace kernel {
namespace {

using exec::Handles;

/// An image as a kernel sees it. That is the image's own buffer where its rows have no gaps and it is safe.
class Packed {
public:
    Packed(runtime::Context& context, const Parameter& parameter, const KernelArgument& argument)
        : context_(context),
          image_(is_result(argument) ? exec::blank_image(format_of(argument)->type,
                                                         format_of(argument)->shape, context.device())
                                     : *image_in(argument)),
          row_bytes_(View{nullptr, image_.type(), image_.shape()}.row_bytes()),
          rows_(static_cast<std::size_t>(image_.shape().height * image_.shape().batch)) {
        if (const Image* start = image_in(argument);
            start != nullptr && Handles::result(*start).storage.is_banded())
            refuse("the rows of '{}' lie too far apart for one buffer; copy the image", parameter.name);
        const exec::Storage& own = Handles::result(image_).storage;
        const bool has_gaps = rows_ > 1 && own.pitch() != row_bytes_;
        // An image never changes, even if a kernel that does not say `const` writes to it.
        const bool in_place = !has_gaps && own.is_aligned() && (is_result(argument) || parameter.read_only);
        const std::size_t bytes = round_up<std::size_t>(row_bytes_ * rows_, 4);
        if (!in_place) copy_ = context.pool().allocate(bytes);
        if (const Image* start = image_in(argument); start == nullptr) {
            runtime::clear(context, buffer(), bytes);
        } else if (!in_place || is_result(argument)) {
            runtime::copy_rows(
                context, {Handles::result(*start).storage.band(), Handles::result(*start).storage.pitch()},
                {buffer(), row_bytes_}, row_bytes_, rows_);
        }
    }

    const runtime::Buffer& buffer() const { return copy_ ? copy_ : Handles::result(image_).storage.band(); }

    Image result() const {
        const exec::Storage& own = Handles::result(image_).storage;
        if (copy_)
            runtime::copy_rows(context_, {copy_, row_bytes_}, {own.band(), own.pitch()}, row_bytes_, rows_);
        return image_;
    }

private:
    runtime::Context& context_;
    Image image_;
    std::size_t row_bytes_;
    std::size_t rows_;
    runtime::Buffer copy_;
};

std::vector<Image> run_plainly(Program& program, const std::vector<KernelArgument>& arguments,
                               const Range& range) {
    std::map<std::size_t, Packed> images;
    std::vector<cl_mem> buffers(arguments.size());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (format_of(arguments[i]))
            buffers[i] = images.try_emplace(i, program.context, program.parameters[i], arguments[i])
                             .first->second.buffer()
                             .handle();
    }
    launch(program, arguments, buffers, range);
    std::vector<Image> results;
    for (const auto& [i, image] : images) {
        if (is_result(arguments[i])) results.push_back(image.result());
    }
    program.context.flush();
    return results;
}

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

}  // namespace

void launch(Program& program, const std::vector<KernelArgument>& arguments,
            const std::vector<cl_mem>& buffers, const Range& range) {
    const std::scoped_lock lock(program.mutex);
    std::map<std::size_t, Texture> textures;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Parameter& parameter = program.parameters[i];
        if (parameter.kind == Parameter::Kind::buffer) program.entry.set(i, buffers[i]);
        if (parameter.kind == Parameter::Kind::local)
            program.entry.set_bytes(i, nullptr, local_bytes(parameter, arguments[i]));
        if (parameter.kind == Parameter::Kind::image)
            program.entry.set(
                i, textures.try_emplace(i, program, parameter, *format_of(arguments[i]), buffers[i])
                       .first->second.handle());
        if (parameter.kind != Parameter::Kind::value) continue;
        const std::vector<std::byte> bytes = bytes_for(parameter, arguments[i]);
        const cl_int status = runtime::cl().SetKernelArg(program.entry.handle(), static_cast<cl_uint>(i),
                                                         bytes.size(), bytes.data());
        if (status == CL_INVALID_ARG_SIZE)
            refuse("'{}' does not have {} bytes", parameter.declaration(), bytes.size());
        runtime::check(status, fmt::format("set '{}'", parameter.declaration()));
    }
    program.entry.launch(range.items, range.group).note("kernel", program.name, 0);
    for (const auto& [i, texture] : textures) {
        if (is_result(arguments[i])) texture.store();
    }
}

}  // namespace kernel

std::vector<Image> Kernel::run(const std::vector<KernelArgument>& arguments,
                               const LaunchOptions& options) const {
    runtime::check_process();
    try {
        const std::vector<Image> inputs = kernel::check_arguments(*program_, arguments);
        const auto first = std::ranges::find_if(arguments, kernel::is_result);
        if (first == arguments.end())
            refuse("images never change, so pass an Output or an InOut for what it writes");
        const kernel::Range range =
            kernel::choose_range(*program_, options, kernel::format_of(*first)->shape);
        evaluate(inputs, {.wait = false, .check = options.check});
        std::vector<KernelArgument> own = arguments;
        for (KernelArgument& argument : own) {
            if (auto* image = std::get_if<Image>(&argument.value)) *image = exec::computed(*image);
            if (auto* changed = std::get_if<InOut>(&argument.value))
                changed->image = exec::computed(changed->image);
        }
        return (options.check ? kernel::run_checked : kernel::run_plainly)(*program_, own, range);
    } catch (const UsageError& error) {
        refuse("{}: {}", program_->name, error.what());
    }
}

}  // namespace cloom
